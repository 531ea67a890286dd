warren = Garenne
new = Commencer avec { $hero }
    .bramble = Elle court vite
    .sorrel = Il est lent, mais solide
continue = Continuer
language = Langue
    .name = Français
music = Musique
quit = Quitter
title = Accueil
paused = Pause
won = De retour
    .tale = La <sun-carrot> brille dans le terrier, et aucun rat n'ose approcher.

touch-bag = Sac
touch-pause = Menu
touch-use = Agir
touch-strike = Coup

burrow = Le terrier
gallery = La galerie
larder = Le cellier
throne = La salle du roi des rats

health = { $left }/{ $full }
talk = <gold>{ $button }</> Parler
open = <gold>{ $button }</> Ouvrir
bag = Sac
paw = Patte
close = Fermer

carrot = Carotte
    .hint = Choisis-la pour guérir de 5
thorn = Épine
    .hint = Glisse-la dans ta patte
key = Clé
    .hint = Elle ouvre une grille
sun-carrot = Carotte du soleil
    .hint = Rapporte-la à l'ancien

found = Tu as trouvé : <gold>{ $item }</>.
locked = C'est fermé. La <key> doit être au cellier.
guarded = Pas avec ces rats autour !
bag-full = Ton sac est trop plein.
fainted = Tu t'évanouis, et te réveilles près de la porte.

plea-1 = { $hero } ! Le roi des rats a volé la <gold>carotte du soleil</> <sun-carrot>, et la garenne s'éteint.
plea-2 = Prends l'<gold>épine</> <thorn> dans mon coffre. Ouvre ton sac, et glisse-la dans ta patte.
plea-3 = Sa grille est à l'est. Les rats en gardent la <gold>clé</> <key> dans notre cellier.
thanks-1 = Oh, elle est chaude ! Bravo, { $hero }.
thanks-2 = Ce soir, tous les lapins dormiront dans la lumière.

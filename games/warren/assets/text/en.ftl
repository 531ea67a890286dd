warren = Warren
new = New game as { $hero }
    .bramble = Quick on her feet
    .sorrel = Slow, but hard to hurt
continue = Continue
language = Language
    .name = English
music = Music
quit = Quit
title = Title
paused = Paused
won = Home again
    .tale = The <sun-carrot> shines in the burrow, and no rat dares come near.

touch-bag = Bag
touch-pause = Menu
touch-use = Use
touch-strike = Hit

burrow = The Burrow
gallery = The Gallery
larder = The Larder
throne = The Rat King's Hall

health = { $left }/{ $full }
talk = <gold>{ $button }</> Talk
open = <gold>{ $button }</> Open
bag = Bag
paw = Paw
close = Close

carrot = Carrot
    .hint = Choose it to heal 5
thorn = Thorn
    .hint = Drag it to your paw
key = Key
    .hint = It opens one gate
sun-carrot = Sun Carrot
    .hint = Take it to the elder

found = You found: <gold>{ $item }</>.
locked = It is locked. The <key> must be in the larder.
guarded = Not with rats about!
bag-full = Your bag is too full.
fainted = You faint, and wake by the door.

plea-1 = { $hero }! The Rat King has stolen the <gold>Sun Carrot</> <sun-carrot>, and the warren is going dark.
plea-2 = Take the <gold>thorn</> <thorn> from my chest. Open your bag, and drag it to your paw.
plea-3 = His gate is in the east. The rats keep its <gold>key</> <key> in our larder.
thanks-1 = Oh, it is warm! Well done, { $hero }.
thanks-2 = Tonight, every rabbit sleeps in the light.

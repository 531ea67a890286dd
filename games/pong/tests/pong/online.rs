//! Two players at two machines.

use kineo::prelude::*;
use kineo::testing::{Harness, Network};
use pong::{Phase, Pong};

fn words(run: &Harness<Pong>) -> String {
    run.scene().ui.iter().flat_map(Ui::texts).collect::<Vec<_>>().join("|")
}

#[test]
fn two_meet_in_the_lobby_and_each_moves_and_serves_for_their_own_paddle() {
    let mut net = Network::<Pong>::new(3, Config::default()).with_lag(0.05).with_loss(0.05);
    for (peer, name) in ["Ann", "Bo", "Cy"].into_iter().enumerate() {
        let edit = |id: &str, text: &str| UiEvent::Edited(id.into(), text.into());
        net.peer_mut(peer).play("tap 3").unwrap();
        net.peer_mut(peer).step(
            Input::default().with_ui_event(edit("name", name)).with_ui_event(edit("room", "net")),
        );
        net.peer_mut(peer).click("join");
        net.play(["wait 2.5s"]).unwrap();
    }
    let court = |net: &Network<Pong>, peer| {
        net.peer(peer).model().lobby.as_ref().unwrap().duel.confirmed().0.clone()
    };
    net.play(["hold W for 0.3s", "hold Down for 0.3s\ntap Space\nwait 1s", "hold W for 1s"])
        .unwrap();
    for peer in 0..3 {
        let Pong { paddles, phase, .. } = court(&net, peer);
        assert!(paddles.left.y > 2.0 && paddles.right.y < -2.0 && matches!(phase, Phase::Serve(_)));
        assert_eq!(words(net.peer(peer)).contains("serve"), peer == 0);
    }
    assert!(
        words(net.peer(0)).contains("Ann: you|Bo: 1")
            && words(net.peer(0)).contains("Cy: watching")
    );
    net.play(["tap Space\nwait 0.5s"]).unwrap();
    assert_eq!(court(&net, 1).phase, Phase::Rally);

    net.play(["tap Escape\nwait 6s"]).unwrap();
    assert!(net.peer(0).model().lobby.is_none() && words(net.peer(1)).contains("|Cy|"));
    assert!((0..3).all(|peer| net.peer(peer).warnings().is_empty()));
}

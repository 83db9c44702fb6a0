use std::time::Duration;

use ravelin_shared::protocol::post::{MAX_CHAT_CHARS, Mailbox, tidy_chat};
use ravelin_shared::protocol::{Channel, MAX_MESSAGE_BYTES};

#[test]
fn letters_arrive_once_and_in_order_through_loss_delay_and_duplicates() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut boxes: [Mailbox; 2] = Default::default();
    let (mut sent, mut received, mut flying): (
        [Vec<String>; 2],
        [Vec<String>; 2],
        [Vec<Vec<u8>>; 2],
    ) = Default::default();
    for tick in 0..6000 {
        for (this, other) in [(0, 1), (1, 0)] {
            let letter = format!("{tick}{}", "x".repeat(random.usize(..900)));
            if tick < 3000 && random.u8(..8) == 0 && boxes[this].post(&letter) {
                sent[this].push(letter);
            }
            if let Some(message) = boxes[this].collect(Duration::from_millis(tick * 16)) {
                assert!(message.len() <= MAX_MESSAGE_BYTES);
                flying[other].extend(vec![message; random.usize(..3)]);
            }
            if !flying[this].is_empty() && random.u8(..4) > 0 {
                let message = flying[this].swap_remove(random.usize(..flying[this].len()));
                received[other].extend(
                    boxes[this].open::<String>(Channel::split(&message).unwrap().1).unwrap(),
                );
            }
        }
    }
    assert!(sent[0].len() > 200 && sent == received);
}

#[test]
fn a_mailbox_that_is_never_answered_stays_bounded_and_refuses_nonsense() {
    let (mut mailbox, mut random) = (Mailbox::default(), fastrand::Rng::with_seed(2));
    assert_eq!((0..1000).filter(|_| mailbox.post(&"hello")).count(), 128);
    for _ in 0..20_000 {
        let bytes =
            Vec::from_iter((0..random.usize(..12)).map(|_| random.u8(..) >> random.u8(..8)));
        assert!(
            mailbox.open::<String>(&bytes).ok().is_none_or(|letters| letters.len() <= bytes.len())
        );
    }
}

#[test]
fn chat_is_one_line_of_bounded_length() {
    assert_eq!(
        tidy_chat("  héllo\nServer: 你好\u{1b}[2J ").as_deref(),
        Some("héllo Server: 你好 [2J")
    );
    assert_eq!(tidy_chat(" \t\u{2028}"), None);
    assert_eq!(tidy_chat(&"語".repeat(999)).unwrap().chars().count(), MAX_CHAT_CHARS);
}

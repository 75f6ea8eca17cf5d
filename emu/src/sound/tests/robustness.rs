//! Random programs and register writes: listening is invisible, snapshots continue, and nothing panics.

use proptest::prelude::*;

use super::{FRAME_MCLK, Rig, seeded};

/// A wait, then a write to the YM2612 and one to the PSG.
type Event = (u64, u16, u8, u8);

fn events() -> impl Strategy<Value = Vec<Event>> {
    let register = prop_oneof![4 => 0x22..0xB8_u16, 3 => 0x130..0x1B8_u16, 1 => Just(0x28)];
    prop::collection::vec((0..FRAME_MCLK / 100, register, any::<u8>(), any::<u8>()), 600)
}

fn program() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(any::<u8>(), 256)
}

impl Rig {
    fn play(&mut self, events: &[Event]) {
        for &(wait_mclk, register, fm_value, psg_value) in events {
            self.run_mclk(wait_mclk);
            self.write_fm(register, fm_value);
            self.board.write_psg(psg_value, self.now_mclk);
        }
    }

    fn frame(&mut self, events: &[Event], listening: bool) -> Vec<[i16; 2]> {
        let mut samples = Vec::new();
        self.board.begin_frame(listening);
        self.board.raise_interrupt(self.now_mclk);
        self.play(events);
        self.board.end_frame(self.now_mclk, Some(&mut samples));
        samples
    }

    fn restored(&self, snapshot: &[u8]) -> Option<Rig> {
        Some(Rig {
            board: rmp_serde::from_slice(snapshot).ok()?,
            main: Default::default(),
            now_mclk: self.now_mclk,
        })
    }
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn listening_leaves_no_trace(program in program(), events in events()) {
        let [heard, unheard] = [true, false].map(|listening| {
            let mut rig = Rig::new(&program, true);
            assert_eq!(rig.frame(&events, listening).is_empty(), !listening);
            rig.frame(&[], false);
            (rig.snapshot(), rig.main.writes)
        });
        prop_assert!(heard == unheard);
    }

    #[test]
    fn a_snapshot_in_mid_frame_continues_with_the_same_samples(program in program(), events in events()) {
        let mut original = Rig::new(&program, true);
        original.frame(&events[..400], true);
        original.play(&events[400..450]);
        let mut copy = original.restored(&original.snapshot()).unwrap();
        let samples = original.frame(&events[450..], true);
        prop_assert!(samples.iter().any(|sample| sample[0].unsigned_abs() > 100));
        prop_assert!(samples == copy.frame(&events[450..], true));
    }

    #[test]
    fn where_frames_end_does_not_change_the_samples(events in events(), frame_events in 5..100_usize) {
        let [whole, in_pieces] = [events.len(), frame_events].map(|count| {
            let mut rig = Rig::new(&[0x76], true); // halt
            events.chunks(count).flat_map(|events| rig.frame(events, true)).collect::<Vec<_>>()
        });
        prop_assert!(whole == in_pieces);
    }

    #[test]
    fn a_damaged_snapshot_runs_without_a_panic(
        events in events(),
        damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 200),
    ) {
        let mut original = Rig::new(&[0x76], true); // halt
        original.frame(&events, true);
        original.play(&events[..5]);
        let snapshot = original.snapshot();
        // Damage to the Z80's RAM is merely another program.
        let ram_start = snapshot.windows(0x2000).position(|bytes| bytes == original.board.ram()).unwrap();
        let places: Vec<usize> = (0..ram_start).chain(ram_start + 0x2000..snapshot.len()).collect();
        for (place, value) in damage {
            let mut damaged = snapshot.clone();
            damaged[*place.get(&places)] = value;
            if let Some(mut rig) = original.restored(&damaged) {
                prop_assert!(rig.frame(&events[..20], true).len() < 100_000);
            }
        }
    }
}

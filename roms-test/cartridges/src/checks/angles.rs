use super::workbench::Workbench;
use crate::Cartridge;
use crate::model::angles::{angle_of, direction};

fn low_word(register: u32) -> i32 {
    (register as i16).into()
}

#[test]
fn calc_sine_is_right_for_all_angles_whatever_the_upper_bits() {
    let mut arena = Workbench::playing(Cartridge::ARENA, &[]);
    for angle in 0..256 {
        for upper_bits in [0, 0xABCD_EF00] {
            let (after, _) = arena.call("CalcSine", |it| it.d[0] = upper_bits | angle as u32);
            assert_eq!([after.d[1], after.d[0]].map(low_word), direction(angle), "angle {angle}");
        }
    }
    assert_eq!([0, 32, 64, 147].map(direction), [[256, 0], [181, 181], [0, 256], [-228, -117]]);
}

#[test]
fn calc_angle_is_right_near_the_origin_and_far_from_it() {
    let mut arena = Workbench::playing(Cartridge::ARENA, &[]);
    let mut random = fastrand::Rng::with_seed(1);
    let near = (-20..=20).flat_map(|dx| (-20..=20).map(move |dy| [dx, dy]));
    let every_tangent = (0..=256).flat_map(|short| [[256, short], [-short, -256]]);
    let far = std::iter::repeat_with(|| [random.i16(..), random.i16(..)].map(i32::from));
    for way in
        near.chain(every_tangent).chain([[-32768, -32768], [0, -32768]]).chain(far.take(2000))
    {
        let (after, _) =
            arena.call("CalcAngle", |it| it.d[1..3].copy_from_slice(&way.map(i32::cast_unsigned)));
        assert_eq!(low_word(after.d[0]), angle_of(way), "{way:?}");
    }
    assert_eq!([[0, 0], [5, 5], [-1, 0], [300, -1]].map(angle_of), [64, 32, 128, 256]);
}

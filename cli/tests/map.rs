use mdspiral_roms_test::Screenshot;

use crate::sandbox::{Sandbox, assert_contains};

const PATH_COLOUR: [u8; 3] = [0xFF, 0xFF, 0x30];

fn with_arena() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.succeeds("cartridge arena -o arena.bin");
    sandbox
}

fn picture(sandbox: &Sandbox, name: &str) -> Screenshot {
    Screenshot::from_png(&sandbox.read(name)).unwrap()
}

fn pixel(picture: &Screenshot, x: u32, y: u32) -> [u8; 3] {
    picture.pixels()[(y * picture.width() + x) as usize]
}

#[test]
fn the_ground_is_where_the_game_shows_it() {
    let sandbox = with_arena();
    sandbox.succeeds("map arena.bin --level act --no-labels -o map.png");
    let run = sandbox.succeeds(
        "trace arena.bin --position act:900,181 --ticks 1 --watch camera_x --screenshot end.png",
    );
    assert_eq!(run.stdout, "tick,camera_x\n1,704\n");
    let (map, screen) = (picture(&sandbox, "map.png"), picture(&sandbox, "end.png"));
    assert_eq!((map.width(), map.height()), (1024, 224));
    // The wall, a bar of the gate, which is a sprite, and the earth.
    for (xs, ys) in [(866..878, 32..144), (867..869, 146..190), (704..1024, 200..224)] {
        for (x, y) in xs.flat_map(|x| ys.clone().map(move |y| (x, y))) {
            assert_eq!(pixel(&map, x, y), pixel(&screen, x - 704, y), "{x},{y}");
        }
    }
}

#[test]
fn a_path_is_drawn_but_not_its_leaps() {
    let sandbox = with_arena();
    let rows = [(1, 100), (2, 200), (3, 600)]
        .map(|(tick, x)| format!("{tick},{},{}\n", x << 16, 40 << 16));
    sandbox.write("run.csv", format!("tick,x,y\n{}", rows.concat()));
    sandbox.succeeds("map arena.bin --trace run.csv --shrink 2 -o map.png");
    let map = picture(&sandbox, "map.png");
    assert_eq!((map.width(), pixel(&map, 75, 20)), (512, PATH_COLOUR));
    assert_ne!(pixel(&map, 200, 20), PATH_COLOUR);
}

#[test]
fn mistakes_are_named_and_nothing_is_written() {
    let sandbox = with_arena();
    sandbox.write("run.csv", "tick,x\n1,2\n");
    assert_contains(
        &sandbox.refuses("map arena.bin --trace run.csv -o map.png"),
        "has no column y",
    );
    assert_contains(
        &sandbox.refuses("map arena.bin --level atc -o map.png"),
        "did you mean `act`?",
    );
    assert_contains(&sandbox.refuses("map arena.bin --shrink 17 -o map.png"), "1..=16");
    assert!(!sandbox.path("map.png").exists());
}

#[test]
fn trace_lists_the_objects_of_each_tick() {
    let sandbox = with_arena();
    sandbox.succeeds("trace arena.bin --level act --ticks 2 --objects objects.csv");
    let text = sandbox.read_text("objects.csv");
    assert!(text.starts_with("tick,slot,id,name,x,y,x_vel,"), "{text}");
    let platform = Vec::from_iter(text.lines().filter_map(|line| line.split_once(",platform,")));
    // It is made of two objects.
    let xs = platform.iter().map(|(_, fields)| fields.split(',').next().unwrap());
    assert_eq!(Vec::from_iter(xs), [329, 345, 330, 346].map(|x| (x << 16).to_string()));
}

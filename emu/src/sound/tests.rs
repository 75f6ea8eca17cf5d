//! The board alone, with Z80 programs in machine code.

mod compiled;
mod loops;
mod robustness;
mod timing;

use proptest::test_runner::{Config, RngSeed};

use super::{MCLK_PER_Z80_CYCLE, MainBus, SoundBoard};

const NTSC_CLOCK_HZ: u32 = 53_693_175;
const FRAME_MCLK: u64 = 262 * 3420;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2612), failure_persistence: None, ..Config::default() }
}

/// A 68000 bus on which each byte holds its own address's bank, and which records writes.
#[derive(Default)]
struct Main {
    writes: Vec<(u32, u8)>,
}

impl MainBus for Main {
    fn read(&mut self, address: u32, _now_mclk: u64) -> u8 {
        (address >> 15) as u8
    }

    fn write(&mut self, address: u32, value: u8, _now_mclk: u64) {
        self.writes.push((address, value));
    }
}

struct Rig {
    board: SoundBoard,
    main: Main,
    now_mclk: u64,
}

impl Rig {
    /// A board whose Z80 starts `program` at time zero.
    fn new(program: &[u8], shortcuts: bool) -> Self {
        let mut board = SoundBoard::new(NTSC_CLOCK_HZ, shortcuts);
        board.ram_mut()[..program.len()].copy_from_slice(program);
        board.set_reset(false, 0);
        Rig { board, main: Main::default(), now_mclk: 0 }
    }

    fn run_mclk(&mut self, mclk: u64) {
        self.now_mclk += mclk;
        self.board.run_until(self.now_mclk, &mut self.main);
    }

    fn run_cycles(&mut self, cycles: u64) {
        self.run_mclk(cycles * MCLK_PER_Z80_CYCLE);
    }

    fn write_fm(&mut self, register: u16, value: u8) {
        let port = 0x4000 + (register >> 8) * 2;
        self.board.write(port, register as u8, self.now_mclk);
        self.board.write(port + 1, value, self.now_mclk);
    }

    fn status(&self) -> u8 {
        self.board.read(0x4000, self.now_mclk)
    }

    fn snapshot(&self) -> Vec<u8> {
        rmp_serde::to_vec(&self.board).unwrap()
    }
}

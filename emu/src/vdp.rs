//! The video display processor.
//!
//! Nothing here runs by the line or by the pixel unless someone can tell. The beam's place, the
//! access slots and the line counter are functions of time. The picture and the sprite flags fall
//! behind the beam, and are brought up to it just before something that they depend on changes.
//! Drawing only reads the VDP, so it cannot change what a game computes.

mod beam;
mod delay;
mod dma;
mod fifo;
mod inspection;
mod interrupts;
mod layout;
mod memory;
mod pattern;
mod ports;
mod registers;
mod render;
mod scanline;
mod slots;
mod sprites;

use serde::{Deserialize, Serialize};

use crate::picture::Picture;
pub use beam::BeamPosition;
use beam::{Beam, Phase};
use delay::Delay;
use dma::Dma;
pub(crate) use dma::DmaSource;
use fifo::Fifo;
pub(crate) use inspection::Store;
use interrupts::Interrupts;
pub use layout::VdpLayout;
use memory::Memory;
use ports::Command;
pub(crate) use ports::STATUS_OPEN_BITS;
pub use registers::DmaKind;
use registers::Registers;
pub(crate) use render::Extras;
use render::{Canvas, Overscan};
use sprites::{SpriteFlags, SpriteList};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Vdp {
    registers: Registers,
    beam: Beam,
    interrupts: Interrupts,
    command: Command,
    fifo: Fifo,
    dma: Dma,
    sprite_flags: SpriteFlags,
    latched_counters: u16,
    debug_write: Option<(u8, u8)>,
    memory: Memory,
    events_moved: bool,
    #[serde(skip)]
    sprites: SpriteList,
    #[serde(skip)]
    canvas: Option<Box<Canvas>>,
    #[serde(skip)]
    overscan: Option<Overscan>,
    /// A setting, which snapshots leave out.
    #[serde(skip)]
    pub(crate) extras: Extras,
}

impl Vdp {
    pub(crate) fn new(pal: bool, extras: Extras) -> Self {
        Self {
            registers: Registers::default(),
            beam: Beam::new(pal),
            interrupts: Interrupts::default(),
            command: Command::default(),
            fifo: Fifo::default(),
            dma: Dma::default(),
            sprite_flags: SpriteFlags::default(),
            latched_counters: 0,
            debug_write: None,
            memory: Memory::default(),
            events_moved: false,
            sprites: SpriteList::default(),
            canvas: None,
            overscan: None,
            extras,
        }
    }

    /// Whether a state read from a snapshot is one that a console can be in at `now_mclk`.
    pub(crate) fn is_valid(&self, now_mclk: u64) -> bool {
        self.beam.is_valid(now_mclk)
            && self.interrupts.is_valid(&self.beam)
            && self.beam.is_past_or_near(self.fifo.latest_exit_mclk())
            && self.beam.is_past_or_near(self.command.fetched_mclk)
            && self.memory.is_valid(&self.registers)
    }

    /// Lets time pass. An earlier time than before is harmless: the Z80 runs behind the 68000.
    #[inline(always)]
    pub(crate) fn run_until(&mut self, now_mclk: u64) {
        while now_mclk >= self.beam.phase_end_mclk() {
            self.finish_phase();
        }
        self.run_within_phase(now_mclk);
    }

    #[inline(always)]
    fn run_within_phase(&mut self, now_mclk: u64) {
        if self.dma.is_running() {
            self.run_background_dma(now_mclk);
        }
        self.beam.advance(now_mclk);
        self.interrupts.count_lines(&self.beam, &self.registers);
    }

    #[inline(never)]
    fn finish_phase(&mut self) {
        self.run_within_phase(self.beam.phase_end_mclk());
        let finished = self.beam.phase();
        if finished == Phase::Display {
            self.catch_up_with_beam();
        }
        self.beam.begin_next_phase(&self.registers);
        match finished {
            Phase::Display => self.sprite_flags.rewind(),
            Phase::BeforeInterrupt => self.interrupts.raise_vertical(&self.beam, &self.registers),
            Phase::Blanking => self.interrupts.reload_line_counter(&self.beam, &self.registers),
        }
    }

    /// When vertical blanking next starts. A write to register 1 can move it.
    pub(crate) fn next_vblank_mclk(&self) -> u64 {
        self.beam.next_vblank_mclk(&self.registers)
    }

    /// When the 68000 must next stop for the VDP, unless it uses a port before.
    #[inline]
    pub(crate) fn next_event_mclk(&self) -> u64 {
        self.next_vblank_mclk().min(self.next_interrupt_mclk())
    }

    /// When the V counter next changes, at the earliest.
    pub(crate) fn line_end_mclk(&self) -> u64 {
        self.beam.line_end_mclk()
    }

    /// If the status's vertical blanking flag has this value, when it may next change by itself.
    /// There is no answer while the FIFO is full, which a read has to notice.
    #[inline]
    pub(crate) fn vblank_flag_stays_until_mclk(
        &mut self,
        flag: bool,
        now_mclk: u64,
    ) -> Option<u64> {
        self.run_until(now_mclk);
        let shown = self.vblank_flag(&self.beam);
        (shown == flag && self.beam.now_mclk() == now_mclk && now_mclk >= self.fifo.room_mclk())
            .then(|| self.beam.vblank_flag_steady_until_mclk(self.registers.width()))
    }

    /// The status's vertical blanking flag, which is also set while the display is off.
    #[inline(always)]
    fn vblank_flag(&self, beam: &Beam) -> bool {
        beam.shows_vblank(self.registers.width()) || !self.registers.display_enabled()
    }

    /// How often vertical blanking has started. One long DMA can add several.
    pub(crate) fn vblank_count(&self) -> u64 {
        self.beam.vblank_count()
    }

    /// The Z80 gets the vertical interrupt whether or not it is enabled for the 68000.
    pub(crate) fn next_z80_interrupt_mclk(&self) -> u64 {
        self.beam.next_vertical_interrupt_mclk(&self.registers)
    }

    /// Whether a write since the last call may have changed the interrupt level or the next times.
    pub(crate) fn take_events_moved(&mut self) -> bool {
        std::mem::take(&mut self.events_moved)
    }

    /// The number and value of the last write to a register that the VDP does not have.
    pub(crate) fn take_debug_write(&mut self) -> Option<(u8, u8)> {
        self.debug_write.take()
    }

    /// Borrows `picture`, and draws into it the display that ends at the next vertical blanking.
    pub(crate) fn begin_picture(&mut self, picture: Picture) {
        self.canvas = Some(Box::new(Canvas::new(picture)));
        self.overscan = self.begin_overscan();
    }

    /// Hands the picture back, whole: what the beam has not reached is drawn as things stand.
    pub(crate) fn end_picture(&mut self) -> Picture {
        let display =
            self.canvas.take().map_or_else(Picture::default, |it| it.finish(self.scene()));
        match self.overscan.take() {
            Some(overscan) => self.add_overscan(display, &overscan),
            None => display,
        }
    }

    #[inline(always)]
    fn delay_mclk(&self, delay: Delay) -> u64 {
        delay.mclk(self.registers.width())
    }

    /// Must come before any change to VRAM or to a register that shows.
    #[inline]
    fn catch_up_with_beam(&mut self) {
        if self.beam.phase() == Phase::Display {
            self.update_sprite_flags();
            self.draw_up_to_beam();
            if let Some(canvas) = &mut self.canvas {
                canvas.forget_patterns();
            }
        }
    }
}

//! KDebug: messages, a stopwatch and a breakpoint, through VDP registers that a real console ignores.

use serde::{Deserialize, Serialize};

use crate::Event;
use crate::clock::MCLK_PER_CPU_CYCLE;

pub(crate) const BREAKPOINT_REGISTER: u8 = 0x1D;
const MESSAGE_REGISTER: u8 = 0x1E;
const TIMER_REGISTER: u8 = 0x1F;
const TIMER_START: u8 = 0x80;
const TIMER_RESTART: u8 = 0x40;
/// Stray register writes must not grow a message for ever. The rest of a longer one is dropped.
const MAX_MESSAGE_CHARACTERS: usize = 255;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct KDebug {
    message: Vec<u8>,
    timer_start_mclk: Option<u64>,
}

impl KDebug {
    pub(crate) fn write(
        &mut self,
        register: u8,
        value: u8,
        now_mclk: u64,
        frame: u64,
    ) -> Option<Event> {
        match register {
            MESSAGE_REGISTER => {
                self.write_message(value).map(|text| Event::Message { text, frame })
            }
            TIMER_REGISTER => {
                self.write_timer(value, now_mclk).map(|cycles| Event::Timer { cycles, frame })
            }
            _ => None,
        }
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.message.len() <= MAX_MESSAGE_CHARACTERS && self.message.iter().copied().all(is_text)
    }

    fn write_message(&mut self, character: u8) -> Option<String> {
        if character == 0 && !self.message.is_empty() {
            return Some(self.message.drain(..).map(char::from).collect());
        }
        if is_text(character) && self.message.len() < MAX_MESSAGE_CHARACTERS {
            self.message.push(character);
        }
        None
    }

    fn write_timer(&mut self, command: u8, now_mclk: u64) -> Option<u64> {
        let start_mclk = self.timer_start_mclk.filter(|_| command & TIMER_START == 0);
        if command & (TIMER_START | TIMER_RESTART) != 0 {
            self.timer_start_mclk = Some(now_mclk);
        }
        Some(now_mclk.saturating_sub(start_mclk?) / MCLK_PER_CPU_CYCLE)
    }
}

fn is_text(character: u8) -> bool {
    !char::from(character).is_control()
}

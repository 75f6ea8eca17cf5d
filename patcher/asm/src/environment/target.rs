//! The processor and the character set that are assembled for.

use rustc_hash::FxHashMap;

use super::value::Charset;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Cpu {
    #[default]
    M68000,
    Z80,
    Z80Undocumented,
}

impl Cpu {
    pub(crate) const ALL: [Cpu; 3] = [Cpu::M68000, Cpu::Z80, Cpu::Z80Undocumented];

    pub(crate) fn name(self) -> &'static str {
        ["68000", "Z80", "Z80UNDOC"][self as usize]
    }

    /// The value of `MOMCPU`: the hexadecimal digits of the name.
    pub(super) fn number(self) -> i64 {
        [0x68000, 0x80, 0x80DC][self as usize]
    }
}

#[derive(Default)]
pub(crate) struct Target {
    pub(crate) cpu: Cpu,
    pub(crate) charset: Charset,
    /// The name of the code page that `charset` is; nothing for the standard one.
    page: String,
    other_pages: FxHashMap<String, Charset>,
    saved: Vec<(Cpu, String)>,
}

impl Target {
    pub(crate) fn is_z80(&self) -> bool {
        self.cpu != Cpu::M68000
    }

    /// A new page starts as a copy of `base`, or else of the current one.
    pub(crate) fn switch_page(&mut self, name: String, base: Option<String>) {
        let previous = std::mem::replace(&mut self.page, name);
        self.other_pages.insert(previous, self.charset.clone());
        let pages = &self.other_pages;
        if let Some(page) = pages.get(&self.page).or_else(|| pages.get(&base?)) {
            self.charset.clone_from(page);
        }
    }

    pub(crate) fn save(&mut self) {
        self.saved.push((self.cpu, self.page.clone()));
    }

    /// Goes back to the saved code page, and returns the saved processor.
    pub(crate) fn restore(&mut self) -> Option<Cpu> {
        let (cpu, page) = self.saved.pop()?;
        self.switch_page(page, None);
        Some(cpu)
    }
}

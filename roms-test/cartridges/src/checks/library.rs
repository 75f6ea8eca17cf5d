//! One file of the movement library, assembled by itself as in someone else's game.

use std::collections::BTreeMap;
use std::sync::Arc;

use mdspiral_asm::assemble_text;

use super::workbench::Workbench;
use crate::Cartridge;

const PRELUDE: &str = "
TerrainMap	equ	$FFF000
	dc.l	$FFFE00,Idle
	dcb.b	$200-*,0
Idle:	bra.s	Idle
";
const WORST_CASE: &str = "; Worst case: ";

#[derive(Clone)]
pub(super) struct Library {
    pub(super) bench: Workbench,
    /// What the comment above each routine promises.
    worst_cycles: BTreeMap<&'static str, u64>,
}

impl Library {
    /// `extra` is more source for the test's own needs.
    pub(super) fn new(path: &str, extra: &str) -> Self {
        let mut sources = Cartridge::all().iter().flat_map(Cartridge::sources);
        let (_, text) = sources.find(|&(name, _)| name == path).unwrap();
        let assembly = assemble_text(&format!("{PRELUDE}{text}{extra}"));
        let assembly = Arc::new(assembly.unwrap_or_else(|errors| panic!("{errors}")));
        let bench = Workbench::new(assembly.image(), Arc::clone(&assembly));
        let promise = |rest: &'static str| {
            let label = rest.lines().skip(1).find(|line| !line.starts_with(';')).unwrap();
            (label.trim_end_matches(':'), rest.split(' ').next().unwrap().parse().unwrap())
        };
        Self { bench, worst_cycles: text.split(WORST_CASE).skip(1).map(promise).collect() }
    }

    /// Calls a routine with `data` from d0 up and `addresses` from a0 up, and returns the data
    /// registers. It must keep to its stated cycles, and change only the first `changed` of them.
    #[track_caller]
    pub(super) fn call(
        &mut self,
        routine: &str,
        data: &[i32],
        addresses: &[u32],
        changed: usize,
    ) -> [i32; 8] {
        const LEFTOVER: u32 = 0x9E37_79B9;
        let mut before = None;
        let (after, cycles) = self.bench.call(routine, |registers| {
            registers.d.fill(LEFTOVER);
            registers.a[..7].fill(LEFTOVER);
            registers.d.iter_mut().zip(data).for_each(|(it, value)| *it = value.cast_unsigned());
            registers.a[..addresses.len()].copy_from_slice(addresses);
            before = Some(*registers);
        });
        let before = before.unwrap();
        assert_eq!(after.d[changed..], before.d[changed..], "{routine} changed a data register");
        assert_eq!(after.a, before.a, "{routine} changed an address register");
        let promised = self.worst_cycles[routine];
        assert!(cycles <= promised, "{routine} took {cycles} cycles, not at most {promised}");
        after.d.map(u32::cast_signed)
    }
}

//! The 68000 as GDB knows it.

use gdbstub::arch::{self, Arch};
use mdspiral_emu::Registers;

/// GDB calls a6 `fp`, a7 `sp` and the status register `ps`.
const DESCRIPTION: &str = r#"<target version="1.0">
<architecture>m68k:68000</architecture><osabi>none</osabi>
<feature name="org.gnu.gdb.m68k.core">
<reg name="d0" bitsize="32"/><reg name="d1" bitsize="32"/>
<reg name="d2" bitsize="32"/><reg name="d3" bitsize="32"/>
<reg name="d4" bitsize="32"/><reg name="d5" bitsize="32"/>
<reg name="d6" bitsize="32"/><reg name="d7" bitsize="32"/>
<reg name="a0" bitsize="32" type="data_ptr"/><reg name="a1" bitsize="32" type="data_ptr"/>
<reg name="a2" bitsize="32" type="data_ptr"/><reg name="a3" bitsize="32" type="data_ptr"/>
<reg name="a4" bitsize="32" type="data_ptr"/><reg name="a5" bitsize="32" type="data_ptr"/>
<reg name="fp" bitsize="32" type="data_ptr"/><reg name="sp" bitsize="32" type="data_ptr"/>
<reg name="ps" bitsize="32"/><reg name="pc" bitsize="32" type="code_ptr"/>
</feature></target>"#;
const REGISTER_COUNT: usize = 18;

pub(super) enum M68000 {}

impl Arch for M68000 {
    type Usize = u32;
    type Registers = RegisterFile;
    type BreakpointKind = usize;
    type RegId = ();

    fn target_description_xml() -> Option<&'static str> {
        Some(DESCRIPTION)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct RegisterFile(pub(super) Registers);

impl arch::Registers for RegisterFile {
    type ProgramCounter = u32;

    fn pc(&self) -> u32 {
        self.0.pc
    }

    fn gdb_serialize(&self, write_byte: impl FnMut(Option<u8>)) {
        let Registers { d, a, pc, sr } = self.0;
        let values = d.into_iter().chain(a).chain([sr.into(), pc]);
        values.flat_map(u32::to_be_bytes).map(Some).for_each(write_byte);
    }

    fn gdb_deserialize(&mut self, bytes: &[u8]) -> Result<(), ()> {
        let (values, []) = bytes.as_chunks() else { return Err(()) };
        let values = <[[u8; 4]; REGISTER_COUNT]>::try_from(values).map_err(drop)?;
        let [general @ .., sr, pc] = values.map(u32::from_be_bytes);
        let [d, a] = [0, 8].map(|first| std::array::from_fn(|number| general[first + number]));
        self.0 = Registers { d, a, pc, sr: sr as u16 };
        Ok(())
    }
}

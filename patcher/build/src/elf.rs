//! A ROM as an ELF program with symbols and DWARF lines, which is what debuggers read.

use std::ops::Range;
use std::path::Path;

use gimli::write::{
    Address, AttributeValue, CallFrameInstruction, CommonInformationEntry, DwarfUnit, EndianVec,
    FrameDescriptionEntry, FrameTable, LineProgram, LineString, Sections,
};
use mdspiral_formats::Symbols;
use mdspiral_game::LineMap;
use object::build::elf::{Builder, SectionData, SectionId};
use object::elf;

const ENCODING: gimli::Encoding =
    gimli::Encoding { format: gimli::Format::Dwarf32, version: 4, address_size: 4 };
/// Where the ROM lies in the file: past the file's header and one program header.
const ROM_FILE_OFFSET: u64 = 0x100;
/// The flag that binutils calls `EF_M68K_M68000`. Without it, GDB disassembles for the 68020.
const PLAIN_68000: elf::FileFlags = elf::FileFlags(0x0100_0000);
const RESET_VECTOR: Range<usize> = 4..8;
const RAM_BYTES: u64 = 0x1_0000;
/// Sources name work RAM by either of these addresses.
const RAM_SECTIONS: [(&str, u64); 2] = [(".ram", 0xFF_0000), (".ram.short", 0xFFFF_0000)];

/// The ELF file could not be put together.
#[derive(Debug, thiserror::Error)]
#[error("cannot make the ELF file: {0}")]
pub struct ElfError(String);

/// The bytes of an ELF file that holds `rom` at address 0. Files in `lines` are named from `folder`.
pub fn elf(
    rom: &[u8],
    symbols: &Symbols,
    lines: &LineMap,
    folder: &Path,
) -> Result<Vec<u8>, ElfError> {
    let mut file = Builder::new(object::Endianness::Big, false);
    file.header.e_type = elf::ET_EXEC;
    file.header.e_machine = elf::EM_68K;
    file.header.e_flags = PLAIN_68000;
    file.header.e_phoff = file.file_header_size();
    let entry = rom.get(RESET_VECTOR).and_then(|vector| vector.try_into().ok());
    file.header.e_entry = entry.map_or(0, u32::from_be_bytes).into();

    let memory = add_memory(&mut file, rom);
    add_symbols(&mut file, symbols, &memory);
    let folder = std::path::absolute(folder.join(".")).map_err(failure)?;
    let dwarf = dwarf(rom.len() as u64, lines, &folder).map_err(failure)?;
    dwarf.for_each(|id, bytes| {
        if !bytes.slice().is_empty() {
            let data = SectionData::Data(bytes.slice().to_vec().into());
            add_section(&mut file, id.name(), elf::SHT_PROGBITS, data);
        }
        Ok::<_, ElfError>(())
    })?;
    add_section(&mut file, ".shstrtab", elf::SHT_STRTAB, SectionData::SectionString);

    let mut bytes = Vec::new();
    file.write(&mut bytes).map_err(failure)?;
    Ok(bytes)
}

fn failure(cause: impl ToString) -> ElfError {
    ElfError(cause.to_string())
}

fn add_section<'a>(
    file: &mut Builder<'a>,
    name: &'a str,
    kind: elf::SectionType,
    data: SectionData<'a>,
) -> SectionId {
    let section = file.sections.add();
    (section.name, section.sh_type, section.data) = (name.into(), kind, data);
    section.sh_addralign = 1;
    section.id()
}

/// A section that the 68000 sees.
struct Region {
    addresses: Range<u64>,
    section: SectionId,
    holds: elf::SymbolType,
}

fn add_memory<'a>(file: &mut Builder<'a>, rom: &'a [u8]) -> Vec<Region> {
    let rom_bytes = rom.len() as u64;
    let text = add_section(file, ".text", elf::SHT_PROGBITS, SectionData::Data(rom.into()));
    let section = file.sections.get_mut(text);
    section.sh_flags = elf::SHF_ALLOC | elf::SHF_EXECINSTR;
    (section.sh_offset, section.sh_size) = (ROM_FILE_OFFSET, rom_bytes);

    let segment = file.segments.add();
    (segment.p_type, segment.p_flags) = (elf::PT_LOAD, elf::PF_R | elf::PF_X);
    (segment.p_offset, segment.p_align) = (ROM_FILE_OFFSET, 2);
    (segment.p_filesz, segment.p_memsz) = (rom_bytes, rom_bytes);
    segment.sections.push(text);

    let mut regions = vec![Region { addresses: 0..rom_bytes, section: text, holds: elf::STT_FUNC }];
    for (name, start) in RAM_SECTIONS {
        let id =
            add_section(file, name, elf::SHT_NOBITS, SectionData::UninitializedData(RAM_BYTES));
        let section = file.sections.get_mut(id);
        section.sh_flags = elf::SHF_ALLOC | elf::SHF_WRITE;
        (section.sh_addr, section.sh_size) = (start, RAM_BYTES);
        section.sh_offset = ROM_FILE_OFFSET + rom_bytes;
        let addresses = start..start + RAM_BYTES;
        regions.push(Region { addresses, section: id, holds: elf::STT_OBJECT });
    }
    regions
}

fn add_symbols<'a>(file: &mut Builder<'a>, symbols: &'a Symbols, memory: &[Region]) {
    for (name, value) in symbols.iter() {
        let symbol = file.symbols.add();
        (symbol.name, symbol.st_value) = (name.into(), value.into());
        let region = memory.iter().find(|region| region.addresses.contains(&value.into()));
        match region.filter(|_| symbols.is_label(name)) {
            Some(region) => {
                symbol.section = Some(region.section);
                symbol.set_st_info(elf::STB_GLOBAL, region.holds);
            }
            None => {
                symbol.st_shndx = elf::SHN_ABS;
                symbol.set_st_info(elf::STB_GLOBAL, elf::STT_NOTYPE);
            }
        }
    }
    let table = add_section(file, ".symtab", elf::SHT_SYMTAB, SectionData::Symbol);
    file.sections.get_mut(table).sh_addralign = 4;
    add_section(file, ".strtab", elf::SHT_STRTAB, SectionData::String);
}

/// One compilation unit for the whole ROM.
fn dwarf(
    rom_bytes: u64,
    lines: &LineMap,
    folder: &Path,
) -> gimli::write::Result<Sections<EndianVec<gimli::BigEndian>>> {
    let folder = folder.to_string_lossy();
    let main_file = lines.iter().next().map_or("rom", |(_, file, _)| file);
    let mut dwarf = DwarfUnit::new(ENCODING);
    dwarf.unit.line_program = line_program(lines, &folder, main_file);
    let root = dwarf.unit.get_mut(dwarf.unit.root());
    root.set(gimli::DW_AT_producer, AttributeValue::String("mdspiral".into()));
    // DWARF has this one code for every assembly language.
    root.set(gimli::DW_AT_language, AttributeValue::Language(gimli::DW_LANG_Mips_Assembler));
    root.set(gimli::DW_AT_name, AttributeValue::String(main_file.into()));
    root.set(gimli::DW_AT_comp_dir, AttributeValue::String(folder.as_bytes().into()));
    root.set(gimli::DW_AT_low_pc, AttributeValue::Address(Address::Constant(0)));
    root.set(gimli::DW_AT_high_pc, AttributeValue::Udata(rom_bytes));
    let mut sections = Sections::new(EndianVec::new(gimli::BigEndian));
    dwarf.write(&mut sections)?;
    call_frames(rom_bytes as u32).write_debug_frame(&mut sections.debug_frame)?;
    Ok(sections)
}

/// Says that the return address is on top of the stack, as it is unless a routine has pushed more.
/// Without this GDB looks for `link a6`, which assembly code lacks, and `next` steps into calls.
fn call_frames(rom_bytes: u32) -> FrameTable {
    const STACK_POINTER: gimli::Register = gimli::Register(15);
    const PROGRAM_COUNTER: gimli::Register = gimli::Register(25);
    let encoding = gimli::Encoding { version: 1, ..ENCODING };
    let mut rule = CommonInformationEntry::new(encoding, 2, -4, PROGRAM_COUNTER);
    rule.add_instruction(CallFrameInstruction::Cfa(STACK_POINTER, 4));
    rule.add_instruction(CallFrameInstruction::Offset(PROGRAM_COUNTER, -4));
    let mut table = FrameTable::default();
    let rule = table.add_cie(rule);
    table.add_fde(rule, FrameDescriptionEntry::new(Address::Constant(0), rom_bytes));
    table
}

/// Each run of bytes without a gap is a sequence.
fn line_program(lines: &LineMap, folder: &str, main_file: &str) -> LineProgram {
    let text = |text: &str| LineString::String(text.into());
    let mut program =
        LineProgram::new(ENCODING, Default::default(), text(folder), None, text(main_file), None);
    let mut lines = lines.iter().peekable();
    let mut start = 0;
    while let Some((addresses, file, line)) = lines.next() {
        if !program.in_sequence() {
            start = addresses.start;
            program.begin_sequence(Some(Address::Constant(start.into())));
        }
        program.row().file = program.add_file(text(file), program.default_directory(), None);
        program.row().line = line.into();
        program.row().address_offset = (addresses.start - start).into();
        program.generate_row();
        if lines.peek().is_none_or(|(next, ..)| next.start != addresses.end) {
            program.end_sequence((addresses.end - start).into());
        }
    }
    program
}

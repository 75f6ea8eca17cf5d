//! An assembly's symbols, in forms that other tools read.

use crate::assembly::{Assembly, Symbol, SymbolKind};

const SYM_HEADER: &[u8] = b"MND\x01\0\0\0\0";
const SYM_LABEL: u8 = 2;

impl Assembly {
    /// Labels and constants as `nm` prints them: `00000200 T Label`, with `A` for a constant.
    pub fn symbols_as_text(&self) -> String {
        let line = |symbol: &Symbol| {
            let letter = if symbol.kind == SymbolKind::Constant { 'A' } else { 'T' };
            format!("{:08X} {letter} {}\n", symbol.value, symbol.name)
        };
        self.lasting_symbols().into_iter().map(line).collect()
    }

    /// The labels as ASM68K's binary `.sym` file. Local ones carry their parent's name.
    pub fn symbols_as_sym(&self) -> Vec<u8> {
        let mut file = SYM_HEADER.to_vec();
        for symbol in
            self.lasting_symbols().into_iter().filter(|it| it.kind != SymbolKind::Constant)
        {
            let length = u8::try_from(symbol.name.len()).unwrap_or(u8::MAX);
            file.extend(symbol.value.to_le_bytes());
            file.extend([SYM_LABEL, length]);
            file.extend(&symbol.name.as_bytes()[..length.into()]);
        }
        file
    }

    fn lasting_symbols(&self) -> Vec<&Symbol> {
        let mut symbols: Vec<_> =
            self.symbols.iter().filter(|it| it.kind != SymbolKind::Variable).collect();
        symbols.sort_by_key(|symbol| symbol.value);
        symbols
    }
}

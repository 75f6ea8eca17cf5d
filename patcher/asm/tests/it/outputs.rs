use mdspiral_asm::{Assembly, Listing, Options};

const SOURCE: &str = "\
Speed\tequ\t$600
twice\tmacro
\tdc.w\t\\1,\\1
\tendm
\torg\t$200
Main:\tmove.w\t#Speed,d0\t; fast
.table:\ttwice\t7
\torg\t$300
\tdc.b\t\"a long string\"
";

fn assemble(listing: Listing) -> Assembly {
    let mut options = Options::default();
    options.listing = Some(listing);
    crate::assemble(SOURCE, &options).unwrap()
}

#[test]
fn listing() {
    let expected = "\
00000000 =00000600                  Speed\tequ\t$600
00000000                            twice\tmacro
00000000                            \tendm
00000000                            \torg\t$200
00000200 303C 0600                  Main:\tmove.w\t#Speed,d0\t; fast
00000204                            .table:\ttwice\t7
00000204 0007 0007                M \tdc.w\t7,7
00000208                            \torg\t$300
00000300 6120 6C6F 6E67 2073 7472+  \tdc.b\t\"a long string\"
";
    assert_eq!(assemble(Listing::WithMacros).listing(), Some(expected));
    assert!(!assemble(Listing::Brief).listing().unwrap().contains("7,7"));
}

#[test]
fn symbol_files() {
    let assembly = assemble(Listing::WithMacros);
    assert_eq!(
        assembly.symbols_as_text(),
        "00000200 T Main\n00000204 T Main.table\n00000600 A Speed\n"
    );
    assert_eq!(
        assembly.symbols_as_sym(),
        b"MND\x01\0\0\0\0\0\x02\0\0\x02\x04Main\x04\x02\0\0\x02\x0AMain.table"
    );
}

#[test]
fn chunks_and_lines() {
    let assembly = assemble(Listing::WithMacros);
    let chunks: Vec<_> =
        assembly.chunks().iter().map(|it| (it.address, it.bytes.len(), it.place.line)).collect();
    assert_eq!(chunks, [(0x200, 8, 6), (0x300, 13, 9)]);
    assert_eq!(assembly.place_of(0x207).unwrap().to_string(), "main.asm:7");
    assert_eq!(assembly.place_of(0x208), None);
}

#[test]
fn options_act_before_the_first_line() {
    let mut options = Options::default();
    options.defines = vec![("Step".into(), "1+2".into())];
    options.switches = vec!["oaq+".into()];
    (options.origin, options.fill) = (2, Some(0xFF));
    assert_eq!(
        crate::assemble(" add.w #Step,d0", &options).unwrap().image(),
        [0xFF, 0xFF, 0x56, 0x40]
    );
}

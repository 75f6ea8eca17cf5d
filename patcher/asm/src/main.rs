//! Temporary.
fn main() {
    let a: Vec<String> = std::env::args().collect();
    let mut o = mdspiral_asm::Options::default();
    if a.len() > 2 { o.dialect = mdspiral_asm::Dialect::As; o.z80_blocks = a[2..].iter().filter_map(|z| z.parse().ok()).collect(); } else { o.switches = vec!["ae-".into()]; }
    let r = mdspiral_asm::assemble(a[1].as_ref(), &mdspiral_asm::DiskFiles, &o).unwrap();
    std::fs::write("/tmp/asm/bench.bin", r.image()).unwrap();
}

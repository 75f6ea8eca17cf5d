//! Shortcuts, pictures, sound and single steps change nothing that a game computes.

use mdspiral_emu::{Buttons, Machine, Options, Picture, StepKind};

use crate::support::{RESULTS, busy_rom, bytes, options, rom, run, run_rom, words};

/// Runs `rom` with every shortcut and with none, and compares the whole state after each frame.
fn run_both_ways(rom: &[u8], frames: u64, name: &str) -> Machine {
    let mut machines = [true, false]
        .map(|on| Machine::new(rom, &options(|options| options.shortcuts = on)).unwrap());
    for frame in 0..frames {
        let held = match frame % 200 {
            0..4 => Buttons::START,
            100..120 => Buttons::RIGHT | Buttons::A,
            _ => Buttons::RIGHT,
        };
        let [fast, plain] = machines.each_mut().map(|machine| {
            machine.set_buttons([held, Buttons::NONE]);
            machine.run_frame();
            machine.save_snapshot()
        });
        assert!(fast == plain, "{name} differs in frame {}", frame + 1);
    }
    let [fast, _] = machines;
    fast
}

#[test]
fn a_busy_program_runs_the_same_without_shortcuts() {
    assert!(run_both_ways(&busy_rom(), 60, "the busy program").idle_cycles() > 0);
}

#[test]
fn real_games_run_the_same_without_shortcuts() {
    for path in mdspiral_needs::games() {
        run_both_ways(&std::fs::read(&path).unwrap(), 1500, &path.display().to_string());
    }
}

#[test]
fn waiting_loops_are_known_by_their_shape() {
    let idle_share = |wait: &str| {
        let program = format!(
            " move.w #$8164,VDP_CONTROL\n move.w #$2000,sr\nMain: clr.w (a6)\n{wait}\n bra.s Main\nVBlank: st (a6)\n rte"
        );
        let machine = run_both_ways(&rom(&program), 6, wait);
        100 * machine.idle_cycles() / machine.cpu_cycles()
    };
    for wait in [
        "@wait: tst.b (a6)\n beq.s @wait",
        "@wait: nop\n btst #0,$FF0000\n beq.w @wait",
        "@wait: move.w (a6),d1\n cmp.w d0,d1\n beq.s @wait",
        "@wait: lea $FF0000,a3\n movea.l #$FF0002,a4\n move.w (a3),d1\n cmp.w (a4),d1\n beq.s @wait",
        "@wait: bra.s @wait",
        " stop #$2000",
    ] {
        assert_eq!(idle_share(wait), 99, "{wait}");
    }
    for work in [
        "@wait: addq.l #1,d7\n tst.b (a6)\n beq.s @wait",
        "@wait: cmp.w d0,d1\n move.w (a6),d1\n beq.s @wait",
        "@wait: move.w (a3),d1\n lea $FF0000,a3\n beq.s @wait",
    ] {
        assert_eq!(idle_share(work), 0, "{work}");
    }
}

#[test]
fn a_delay_loop_is_cut_by_interrupts_where_it_would_be() {
    let program = "
        move.l  #$80148164,VDP_CONTROL
        move.w  #$8A20,VDP_CONTROL
        move.w  #$2000,sr
Again:  move.l  #$12345000,d0
@delay: dbf     d0,@delay
        bra.s   Again
HBlank: move.l  d0,(a6)+
        rte";
    let [upper_half, counter] = words(&run_both_ways(&rom(program), 4, "the delay loop"));
    assert!(upper_half == 0x1234 && counter < 0x5000);
}

#[test]
fn a_wait_for_a_line_ends_where_it_would() {
    let program = "
        move.l  #$80148164,VDP_CONTROL
        move.w  #$8A2F,VDP_CONTROL
        move.w  #$2000,sr
        lea     VDP_DATA,a4
Again:  addi.b  #37,d1
        andi.b  #$7F,d1
@short: cmp.b   8(a4),d1
        bne.s   @short
        move.w  VDP_COUNTER,(a6)+
@long:  move.b  VDP_COUNTER,d0
        cmpi.b  #200,d0
        bcs.s   @long
        move.w  VDP_COUNTER,(a6)+
@count: addq.w  #1,(a6)
        tst.b   8(a4)
        bne.s   @count
        addq.l  #2,a6
        bra.s   Again";
    let [first, second, _, third] = words(&run_both_ways(&rom(program), 30, "the line wait"));
    assert_eq!([first, second, third].map(|counters| counters >> 8), [37, 200, 74]);
}

#[test]
fn a_wait_for_blanking_ends_where_it_would_and_clears_the_sprite_flags() {
    // Two solid sprites overlap, and each line interrupt logs the status that the loop last read.
    let program = "
        lea     VDP_CONTROL,a4
        move.l  #$80148164,(a4)
        move.l  #$8F028501,(a4)
        move.l  #$40200000,(a4)
        moveq   #15,d0
@tile:  move.w  #$1111,-4(a4)
        dbf     d0,@tile
        move.l  #$42000000,(a4)
        move.l  #$00A00001,-4(a4)
        move.l  #$000100A0,-4(a4)
        move.l  #$00A00000,-4(a4)
        move.l  #$000100A2,-4(a4)
        move.w  #$8A1C,d2
        move.w  #$2000,sr
Again:  addq.b  #1,d2
        move.w  d2,(a4)
@show:  movea.l #VDP_CONTROL,a3
        move.w  (a3),d1
        btst    #3,d1
        bne.s   @show
        move.w  VDP_COUNTER,(a6)+
@blank: move.w  VDP_CONTROL,d1
        btst    #3,d1
        beq.s   @blank
        move.w  VDP_COUNTER,(a6)+
        move.w  d1,(a6)+
        bra.s   Again
HBlank: move.w  d1,(a6)+
        rte";
    const COLLISION: u16 = 0x20;
    let log: [u16; 300] = words(&run_both_ways(&rom(program), 40, "the blanking wait"));
    let ends: Vec<_> = log.windows(2).filter(|pair| pair[0] >> 8 == 224).collect();
    assert!(ends.len() > 20 && ends.iter().all(|pair| pair[1] & COLLISION == 0), "{log:04X?}");
}

#[test]
fn picture_and_sound_change_nothing_else() {
    let mut silent = run_rom(&busy_rom(), &Options::default(), 0);
    let mut watched = silent.clone();
    let (mut picture, mut samples) = (Picture::default(), Vec::new());
    for _ in 0..30 {
        silent.run_frame();
        watched.run_frame_into(Some(&mut picture), Some(&mut samples));
    }
    assert!(
        samples.iter().any(|&sample| sample != [0, 0])
            && picture.pixels().iter().any(|&pixel| pixel != 0)
    );
    assert!(silent.work_ram() == watched.work_ram());
    assert_eq!(
        (silent.registers(), silent.cpu_cycles()),
        (watched.registers(), watched.cpu_cycles())
    );
}

#[test]
fn steps_add_up_to_frames() {
    let mut whole = run_rom(&busy_rom(), &Options::default(), 0);
    let mut stepped = whole.clone();
    let (mut cycles, mut vertical_interrupts) = (0, 0);
    for _ in 0..5 {
        whole.run_frame();
        loop {
            let step = stepped.step();
            cycles += step.cycles;
            vertical_interrupts += u32::from(step.kind == StepKind::Interrupt(6));
            if step.frame_ended {
                break;
            }
        }
        assert!(whole.save_snapshot() == stepped.save_snapshot());
    }
    assert_eq!((cycles, vertical_interrupts), (whole.cpu_cycles(), 4));
}

#[test]
fn a_step_lists_its_writes() {
    let mut machine =
        run(" move.l #$11223344,(a6)+\n move.l #$55667788,-(a6)\n move.b #9,$E00003", 0);
    let writes: Vec<_> = (0..4).flat_map(|_| machine.step().writes().to_vec()).collect();
    let writes: Vec<_> =
        writes.iter().map(|write| (write.address, write.bytes, write.value)).collect();
    assert_eq!(writes, [(RESULTS, 4, 0x1122_3344), (RESULTS, 4, 0x5566_7788), (RESULTS + 3, 1, 9)]);
}

#[test]
fn code_in_ram_runs_what_was_fetched_before_it_changed() {
    // The routine overwrites its own next instruction, moveq #1,d0, which the 68000 already holds.
    let program = "
        lea     $FF1000,a0
        lea     2(a0),a1
        move.l  #$32817001,(a0)
        move.w  #$4E75,4(a0)
        move.w  #$7002,d1
        jsr     (a0)
        move.b  d0,(a6)+
        jsr     (a0)
        move.b  d0,(a6)+";
    assert_eq!(bytes(&run_both_ways(&rom(program), 1, "code in RAM")), [1, 2]);
}

#[test]
fn an_exception_that_goes_wrong_does_not_depend_on_what_the_crate_ran_last() {
    let program = " move.w #$8164,VDP_CONTROL\n move.w #$2000,sr\n moveq #1,d0\n";
    run_both_ways(&rom(&format!("{program} addq.l #1,sp")), 3, "an odd stack");

    const VERTICAL_VECTOR_LOW_BYTE: usize = 0x7B;
    let mut odd_vector = rom(program);
    odd_vector[VERTICAL_VECTOR_LOW_BYTE] |= 1;
    run_both_ways(&odd_vector, 3, "an odd vector");
}

#[test]
fn a_poke_into_rom_changes_that_machines_code_alone() {
    const IMMEDIATE_LOW_BYTE: u32 = 0x209;
    let mut poked = run("@store: move.w #1,(a6)\n bra.s @store", 1);
    let mut untouched = poked.clone();
    poked.poke(IMMEDIATE_LOW_BYTE, 2);
    poked.run_frame();
    untouched.run_frame();
    assert_eq!((words(&poked), words(&untouched)), ([2], [1]));
}

#[test]
fn call_runs_one_routine_and_counts_its_cycles() {
    const ROUTINE: u32 = 0x208;
    let mut machine = run("@wait: bra.s @wait\n addq.w #3,d0\n rts", 1);
    let before = machine.registers();
    assert_eq!(machine.call(ROUTINE, 100), Ok(4 + 16));
    let after = machine.registers();
    assert_eq!((after.d[0], after.pc, after.a[7]), (3, before.pc, before.a[7]));
    assert!(
        machine
            .call(before.pc, 100)
            .unwrap_err()
            .to_string()
            .contains("did not return within 100 cycles")
    );
}

#[test]
fn call_keeps_to_its_limit_either_way_and_leaves_a_stopped_68000_stopped() {
    const ROUTINE: u32 = 0x20A;
    let rom = rom(" stop #$2700\n moveq #99,d0\n@delay: dbf d0,@delay\n rts");
    let [fast, plain] = [true, false].map(|on| {
        let mut machine = run_rom(&rom, &options(|options| options.shortcuts = on), 1);
        assert_eq!(machine.call(ROUTINE, 2000), Ok(1024));
        assert_eq!(machine.step().kind, StepKind::Wait);
        (machine.call(ROUTINE, 500).unwrap_err(), machine.registers())
    });
    assert_eq!(fast, plain);
}

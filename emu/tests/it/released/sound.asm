; An FM note with vibrato, a PSG tone and noise, and a Z80 that plays a sawtooth on the DAC and
; counts its periods. All of it is started in the first frame, and then left alone.
        move.w  #$100,$A11100
        move.w  #$100,$A11200
        lea     Z80Program(pc),a0
        lea     $A00000,a1
        moveq   #FmWrites-Z80Program-1,d0
@load:  move.b  (a0)+,(a1)+
        dbf     d0,@load
        moveq   #(PsgWrites-FmWrites)/2-1,d0
@fm:    move.b  (a0)+,$A04000
        move.b  (a0)+,$A04001
@busy:  tst.b   $A04000
        bmi.s   @busy
        dbf     d0,@fm
        moveq   #4,d0
@psg:   move.b  (a0)+,$C00011
        dbf     d0,@psg
        move.w  #0,$A11100
        bra.w   Done

Z80Program:
        dc.b    $3E,$2A,$32,$00,$40     ; ld a,$2A and ld ($4000),a
        dc.b    $DD,$21,$00,$10         ; ld ix,$1000
        dc.b    $32,$01,$40             ; ld ($4001),a
        dc.b    $06,$09,$10,$FE         ; ld b,9 and djnz to itself
        dc.b    $D9,$23,$22,$02,$10,$D9 ; exx, inc hl, ld ($1002),hl and exx
        dc.b    $C6,$05,$30,$EF         ; add a,5 and jr nc to the write
        dc.b    $DD,$34,$00,$18,$EA     ; inc (ix+0) and jr to the write
FmWrites:
        dc.b    $22,$0D, $B0,$2C, $B4,$B5, $2B,$80
        dc.b    $30,$71, $34,$02, $38,$33, $3C,$01, $40,$20, $44,$18, $48,$08, $4C,$04
        dc.b    $50,$1F, $54,$0C, $58,$1F, $5C,$12, $60,$88, $64,$06, $68,$0A, $6C,$89
        dc.b    $80,$4F, $84,$4F, $88,$6F, $8C,$8F, $A4,$22, $A0,$69
        dc.b    $24,$10, $27,$05, $28,$F0
PsgWrites:
        dc.b    $8E,$0F,$92,$E4,$F6
        even

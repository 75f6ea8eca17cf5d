; Follows each program here. Their results depend on the chips' state, but not on the exact cycle
; of any access, so that they stay the same when the timing is corrected.

; Turns the display, DMA and the vertical interrupt on, and waits for line d0 of the second frame.
StartAtLine:
        lea     VDP_CONTROL,a5
        lea     VDP_DATA,a4
        move.l  #$80048174,(a5)
        move.l  #$8C818F02,(a5)
        stop    #$2500
@wait:  cmp.b   VDP_COUNTER,d0
        bne.s   @wait
        rts

; Waits for DMA to end, then gives a sum of the first 8 KiB of VRAM that depends on their order.
SumVram:
        move.w  (a5),d0
        btst    #1,d0
        bne.s   SumVram
        stop    #$2500
        move.l  #$81348F02,(a5)
        move.l  #$00000000,(a5)
        moveq   #0,d0
        move.w  #$1000-1,d1
@word:  add.w   (a4),d0
        rol.l   #3,d0
        addq.l  #1,d0
        dbf     d1,@word
        stop    #$2500
        move.l  d0,(a6)+
        bra.w   Done

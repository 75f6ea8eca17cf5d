; A fill that is half done when the frame ends.
        moveq   #100,d0
        bsr.w   StartAtLine
        move.w  #$8F01,(a5)
        move.l  #$93239411,(a5)         ; $1123 bytes
        move.w  #$9780,(a5)
        move.l  #$41000080,(a5)
        move.w  #$5AA5,(a4)
        bra.w   SumVram

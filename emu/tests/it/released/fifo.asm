; Words written as fast as the FIFO takes them, across the end of the frame.
        move.w  #200,d0
        bsr.w   StartAtLine
        move.l  #$40000000,(a5)
        move.w  #400,d1
@write: move.w  d1,(a4)
        dbf     d1,@write
        bra.w   SumVram

; A transfer from ROM to VRAM that holds the 68000 up for more than a frame.
        moveq   #100,d0
        bsr.w   StartAtLine
        move.l  #$93009420,(a5)         ; $2000 words
        move.l  #$95009600,(a5)
        move.w  #$9700,(a5)
        move.l  #$40000080,(a5)
        bra.w   SumVram

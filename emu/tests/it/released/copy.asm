; A copy within VRAM that is half done when the frame ends.
        moveq   #100,d0
        bsr.w   StartAtLine
        move.l  #$40000000,(a5)
        move.l  #$12345678,(a4)
        move.l  #$9ABCDEF0,(a4)
@drain: btst    #1,(a5)
        beq.s   @drain
        move.w  #$8F01,(a5)
        move.l  #$93459409,(a5)         ; $945 bytes, from six bytes before their destination
        move.l  #$95009600,(a5)
        move.w  #$97C0,(a5)
        move.l  #$000600C0,(a5)
        bra.w   SumVram

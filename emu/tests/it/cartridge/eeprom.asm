; An I2C master, for a chip whose lines are the bits CLOCK, DATA_IN and DATA_OUT of one byte.

PORT    equ     $200001
SCL     equ     1<<CLOCK
SDA     equ     1<<DATA_IN

Begin:  move.b  #SDA,PORT
        move.b  #SDA+SCL,PORT
        move.b  #SCL,PORT
        move.b  #0,PORT
        rts

End_:   move.b  #0,PORT
        move.b  #SCL,PORT
        move.b  #SCL+SDA,PORT
        rts

; Puts the extend flag on the data line for one clock pulse, and returns the chip's bit in it.
Pulse:  subx.b  d2,d2
        andi.b  #SDA,d2
        move.b  d2,PORT
        addi.b  #SCL,d2
        move.b  d2,PORT
        move.b  PORT,d4
        subi.b  #SCL,d2
        move.b  d2,PORT
        lsr.b   #DATA_OUT+1,d4
        rts

; Shifts d0 out and the chip's byte in, then gives the ninth pulse with d3.
Byte:   moveq   #7,d1
@bit:   add.b   d0,d0
        bsr.s   Pulse
        moveq   #0,d2
        addx.b  d2,d0
        dbf     d1,@bit
        lsr.b   #1,d3
        bra.s   Pulse

; Counts the bytes that the chip does not acknowledge.
Send:   moveq   #1,d3
        bsr.s   Byte
        bcc.s   @taken
        addq.b  #1,$FF0003
@taken: rts

; Acknowledges the byte unless d3 is 1.
Receive:
        moveq   #-1,d0
        bsr.s   Byte
        move.b  d0,(a6)+
        rts

; Save RAM switched in over ROM, a switched bank and a 6-button pad in the middle of its sequence,
; set up just before the frame ends and read just after.
        move.w  #220,d0
        bsr.w   StartAtLine
        move.b  #1,$A130F1
        move.b  #$5A,$200001
        move.b  #3,$A130F1              ; now read-only
        move.b  #9,$A130FF
        move.b  #$40,$A10003
        move.b  #$40,$A10009
        moveq   #2,d0
@pulse: move.b  #$00,$A10003
        move.b  #$40,$A10003
        dbf     d0,@pulse
        stop    #$2500
        move.b  $A10003,(a6)+           ; Mode, X, Y and Z
        move.b  #$11,$200001
        move.b  $200001,(a6)+
        move.w  $380000,(a6)+
        bra.w   Done

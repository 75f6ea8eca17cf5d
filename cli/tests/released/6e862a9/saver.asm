; Counts its starts in save RAM, and its frames in work RAM.

starts  equ     $200001
frames  equ     $FFFF8000

        dc.l    $FFFE00, Start
        dcb.l   62, VBlank
        dc.b    'SEGA'
        dcb.b   $1B0-*, ' '
        dc.b    'RA', $F8, $20
        dc.l    starts, starts+$3E
        dcb.b   $200-*, ' '

Start:  move.b  #1,$A130F1
        addq.b  #1,starts
        move.w  #$8124,$C00004
        move.w  #$2000,sr
Wait:   bra.s   Wait

VBlank: addq.w  #1,(frames).w
        move.b  (frames+1).w,starts+2
        rte

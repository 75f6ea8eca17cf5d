; The bytes are those of AS 1.42.
	moveq #$FFFFFF80,d0	;= 7080
	moveq #$80,d0		;? goes from -128 to 127, and this is 128
				;= 7080
	moveq #127,d0		;= 707F
	movep.l (a0),d0		;= 0148 0000
	swap.l d0		;= 4840
	bra.l *			;= 6000 FFFE
	btst #-1,d0		;= 0800 00FF
	movea.l a1,usp		;= 4E61
	subi.w #-$FFFFFFE0,d1	;= 0441 0020

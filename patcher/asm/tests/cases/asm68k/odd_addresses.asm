	move.w $FF0001,d0	;? accesses a word at the odd address $FF0001
				;= 3039 00FF 0001
	jmp $201		;? jumps to the odd address $201
				;= 4EF9 0000 0201
	clr.l ($FFFF8003).w	;? accesses a longword at the odd address $FF8003
				;= 42B8 8003
	move.w Odd(pc),d0	;? a word at the odd address $2B
				;= 303A 0019
	movem.w d0,(Odd).w	;? a word at the odd address $2B
				;= 48B8 0001 002B
	move.b Odd(pc),d0	;= 103A 000F
	lea Odd(pc),a0		;= 41FA 000B
	btst d0,(Odd).w		;= 0138 002B
	move.w Odd(pc,d0),d0	;= 303B 0003
	dc.b 0			;= 00
Odd:	dc.b 0			;= 00

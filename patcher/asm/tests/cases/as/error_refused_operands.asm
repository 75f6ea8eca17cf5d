; AS 1.42 refuses each of these.
	move.w $8000(a0),d0	;! goes from -32768 to 32767
	btst.l #9,(a0)		;! only one byte
	bset.b d0,d1		;! all 32 bits
	tst.s d0		;! only for branches
	cmp.w (a0)+,(a1)+	;! only as `cmpm`
	addi.w d0,d1		;! cannot take Dn

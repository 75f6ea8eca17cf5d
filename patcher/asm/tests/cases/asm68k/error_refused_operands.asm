; ASM68K 2.53 refuses each of these, and takes the first.
	moveq #$80,d0
	move.w $FFFF(a0),d0	;! takes it for -$1;
	btst.l #9,(a0)		;! only one byte
	bset.b d0,d1		;! all 32 bits
	tst.s d0		;! only for branches
	movep.l (a0),d0		;! it can take d(An)
	swap.l d0		;! cannot have this size

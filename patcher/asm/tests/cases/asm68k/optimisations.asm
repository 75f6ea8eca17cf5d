Top: pusho
	opt os+,ow+,oz+,oaq+,osq+,omq+
	bra Top			;= 60FE
	bra Ahead			;= 6000 001A
	bra.w Top			;= 6000 FFF8
	tst.b Top			;= 4A38 0000
	move.w 0(a0),d0		;= 3010
	movep.w 0(a0),d0		;= 0108 0000
	add.w #8,d0			;= 5040
	subi.l #1,(a0)			;= 5390
	add.w #9,d0			;= 0640 0009
	move.l #-1,d0			;= 70FF
Ahead: popo
	bra Top			;= 6000 FFE0
	opt op+
	lea Top,a0			;= 41FA FFDC
	clr.b Top			;= 4239 0000 0000
	opt c+
top: dc.w top,Top		;= 002C 0000
	lea $FFFFC0,a0		;= 41F9 00FF FFC0

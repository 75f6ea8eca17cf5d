	opt	l+
	opt	l-
First:	nop	;= 4E71
.loop:	nop	;= 4E71
Second:	bra.s	.loop	;= 60FC

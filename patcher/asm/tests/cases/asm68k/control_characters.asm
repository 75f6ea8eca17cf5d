newline	equs	"\^n"
	dc.b	"\newline","a\^0"	;= 0E 61 10
	dc.b	'\^A','\^['	;= 01 1B

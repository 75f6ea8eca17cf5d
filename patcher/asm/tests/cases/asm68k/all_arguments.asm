; In `\_` a string is as the call wrote it. ASM68K 2.53 gives these first six bytes too.
bytes macro
	dc.b \_
	endm
named macro ch
	bytes "a\ch\b"	;= 615C 6368 5C62
	bytes \ch,"c"		;= 05 63
	endm
	named 5

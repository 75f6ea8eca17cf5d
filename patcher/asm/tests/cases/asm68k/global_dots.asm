; Without `opt l+`, ASM68K lets a name with a dot reach past a label.
First:	dc.w .far	;= 0002
Second:
.far:	dc.w .far	;= 0002
.count = 1
Third:
.count = .count+1
	dc.w .count,.far	;= 0002 0002

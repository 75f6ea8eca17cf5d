x	equ	1
	disable	x
x	equ	2
	dc.b	x,def(x)	;= 02 FF
	disable	x
	dc.b	def(x)	;= 00
text	equs	"3"
	disable	text
text	equs	"4"
	dc.b	text,\text	;= 04 04

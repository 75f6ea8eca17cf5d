; A label that goes to a macro starts a scope, though the macro defines it with `equ`.
table macro *
\* equ *
	endm
One:	table
@end:	dc.w @end	;= 0000
Two:	table
@end:	dc.w @end	;= 0002

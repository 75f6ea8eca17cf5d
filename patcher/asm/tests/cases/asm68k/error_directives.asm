	incbin "../Included/Some Data.txt",4,5 ;! has 8 bytes
	dcb.b -1,0		;! this count is negative
	cnop 0,0		;! an alignment is at least 1
	opt zz+		;! unknown option `zz+`
	popo			;! no `pusho`
	padding off		;! use `--dialect as`
	objend			;! no `obj`
	shift			;! inside a macro
	mexit			;! no macro to leave
	endm			;! belongs to no open block
Out section obj(8)	;! `obj` is not supported
	inform 2,"too %s","big" ;! error: too big
	fail			;! stops here
	if 1			;! this `if` is never closed

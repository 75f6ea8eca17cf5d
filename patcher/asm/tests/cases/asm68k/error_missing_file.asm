; What may follow from a missing file is not reported.
	dc.b Later,0
	lea d0,a0		;! cannot take Dn
	include "gone.inc"	;! cannot find the file `gone.inc`
	;+ if the project's build script makes this file
	its_macro 1
	incbin "gone.bin"	;! cannot find the file `gone.bin`

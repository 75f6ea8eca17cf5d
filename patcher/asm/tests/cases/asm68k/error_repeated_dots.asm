; A dotted name that is defined twice shows that the source means them all to be local.
First:	dc.w .far	;! `.far` is not defined
.loop:
Second:
.loop:
.far:

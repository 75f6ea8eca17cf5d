Out section size(2)
	dc.l 0			;! `Out` takes $4 bytes, and its size is $2

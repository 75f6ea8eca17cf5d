-	nop			;! belongs to the AS dialect
	tst.w ($F760).w		;! $FFFFF760 for RAM

; One `phase` in each branch is no sign of an older AS.
	if 1
	phase $100
	else
	phase $200
	endif
	phase $300
	dephase
	dc.w *		;= 0100
	dephase

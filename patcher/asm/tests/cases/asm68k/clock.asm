	dc.w _year+1900	;? -D _year=VALUE
			;= 07D0

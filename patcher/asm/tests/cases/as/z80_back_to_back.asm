; The bytes are those of `p2bin`, which pads each `kosinski` block to 16 bytes.
;z 0,kosinski,Room,after
;z 1300,kosinski,Room,after
Room = $20
	dc.l 1		;= 0000 0001
	org 0
	cpu z80
	db 1,2,3,4,5	;= 5F00 0102 0304 0500 F000 0000 0000 0000
	org 1300h
	db 6,7,8	;? needs `kosinski-optimised`
			;= 1700 0607 0800 F000 0000 0000 0000 0000

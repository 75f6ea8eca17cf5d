Sonic_Jump: nop
.again: nop
Sonic_Jump: nop		;! `Sonic_Jump` is defined twice
	;+ first defined here
	;+ error_names.asm:1:1
	bra.w Sonic_Jmup	;! did you mean `Sonic_Jump`?
	bra.w .agian		;! did you mean `.again`?
Other: bra.w .again	;! did you mean `Sonic_Jump.again`?
	mvoe.w d0,d1		;! did you mean `move`?
move.w d0,d1		;! `move.w` is in the first column
2nd: nop		;! `2nd` is not a valid name
Fixed equ 1
Fixed equ 2		;! defined twice
Fixed = 1		;! defined twice
Broken equ 1+		;! expected a value after `1+`
	dc.w Broken
	equ 3			;! `equ` needs a name
;o l+

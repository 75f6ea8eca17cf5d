; Spoils a pointer in its 5th frame, and crashes on it in its 300th.
counter	equ	$FFFF8000
pointer	equ	$FFFF8004
	dc.l	$FFFE00,Start
	org	$78
	dc.l	VBlank
	org	$100
	dc.b	"SEGA"
	org	$200
Start:	move.l	#"SEGA",$A14000
	move.l	#$80048164,$C00004
	move.l	#counter,(pointer).w
	clr.w	(counter).w
Main:	stop	#$2300
	bsr.w	Count
	cmpi.w	#300,(counter).w
	bne.s	Main
	movea.l	(pointer).w,a0
Use:	tst.w	(a0)
	bra.s	Main
Count:	addq.w	#1,(counter).w
	move.l	#$C0020000,$C00004
Paint:	move.w	(counter).w,$C00000
	cmpi.w	#5,(counter).w
	bne.s	Done
Spoil:	addq.l	#1,(pointer).w
Done:	rts
VBlank:	rte

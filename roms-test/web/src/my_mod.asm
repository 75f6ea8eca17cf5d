; A mod of your own. This one lets the player float down while a jump button is held.
; The names that it uses come from the game's profile, so it fits the arena and the Sonic games.

	summary	"Your own mod, to edit as you like"

sink	setting	1, 0..8, "Fastest fall while a jump button is held, in pixels per tick"

	hook	AfterAirControl, Float

Float:					; a0 is the player
	moveq	#$70,d0			; A, B and C
	and.b	(pad_held).w,d0
	beq.s	.done
	cmpi.w	#sink*256,obj_y_vel(a0)
	ble.s	.done
	move.w	#sink*256,obj_y_vel(a0)
.done:	rts

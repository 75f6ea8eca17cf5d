; The part that all homing attacks share: choosing a target, and knowing when the chase is over.
;
; The file that includes this one says how to fly. It defines:
;   ticks      for how many ticks a chase may last
;   BeginChase called once, at lock-on
;   Steer      called on every tick of the chase, to set the player's velocity
; Both routines get the player in a0, the target in a1, and the way to it in d1 (dx) and d2 (dy).

range	setting	128, 1..255, "How near a target must be, in pixels"
target	setting	first, first|nearest, "Which target in range to take: the one in the first slot, or the nearest"
bosses	setting	off, off|on, "Whether bosses are targets"
safe	setting	on, off|on, "Whether to leave out targets that spikes guard; the guides take them"
buttons	setting	ABC, buttons, "Which buttons start the attack"
dash	setting	0, 0..16, "Speed of an air dash when nothing is in range; 0 for none"
bounce	setting	0, 0..16, "Speed of a bounce straight up after a hit; 0 leaves it to the game"

has_sound	optional PlaySoundEffect, sound_lock_on, "the lock-on sound"
has_demos	optional demo_flag, "the test that keeps the attack out of demos"
has_jump_flag	optional obj_jumping, "the full height of a bounce"
has_own_jump	optional animation_jump, "the attack in a jump that is no ball"
has_raw_pad	optional raw_pad_pressed, "hiding the press from a hack's own moves"
has_harm	optional obj_collision, collision_spiked, "the test for spikes around a target"

chased		ram	2	; the target's slot, or 0 when there is no chase
ticks_left	ram	2
last_tick	ram	2	; when LockOn last ran
has_dashed	ram	1	; there is one dash to a flight
was_close	ram	1	; whether the last step was aimed at a target within reach

facing_left_bit	equ	0	; of obj_status
roll_jump_bit	equ	4	; while it is set, the pad does not steer a jump
behind_pixels	equ	8	; a target just behind the player still counts as in front
reach_pixels	equ	64	; a target that vanishes further away was not hit by the player
guard_pixels	equ	32	; something harmful this near a target cannot be flown past
touch_pixels	equ	20	; the ball and a shot touch when their centres are about this near
avoids_harm	equ	safe&has_harm

	hook	BeforeAirMoves, LockOn
	hook	AfterAirControl, Chase

; Ends a chase that is over, and starts one at a fresh press. Like Chase, it runs once a tick
; while the player (a0) is airborne and rolled up.
LockOn:
	move.w	(tick_counter).w,d0
	move.w	(last_tick).w,d1
	move.w	d0,(last_tick).w
	addq.w	#1,d1
	cmp.w	d0,d1
	beq.s	.same_flight
	clr.w	(chased).w		; he has landed, been hurt or died since
	clr.b	(has_dashed).w
.same_flight:
	if has_own_jump
	if animation_jump<>animation_ball
	cmpi.b	#animation_jump,obj_animation(a0)
	beq.s	.ball
	endif
	endif
	cmpi.b	#animation_ball,obj_animation(a0)
	beq.s	.ball
	clr.w	(chased).w		; a spring has thrown him
	rts
.ball:
	bsr.w	CheckChase
	move.b	(pad_pressed).w,d0
	andi.b	#buttons,d0
	beq.s	.done
	tst.w	(chased).w
	bne.s	TakePress
	if has_demos
	tst.w	(demo_flag).w		; demos were recorded without this move
	bne.s	.done
	endif
	bsr.w	FindTarget
	move.w	d5,(chased).w
	bne.s	.found
	if dash
	tst.b	(has_dashed).w
	beq.w	AirDash
	endif
.done:
	rts
.found:
	move.w	#ticks,(ticks_left).w
	clr.b	(has_dashed).w
	movea.w	d5,a1
	bsr.w	WayToTarget
	bsr.w	BeginChase

; What a lock-on and a dash have in common.
Launch:
	bclr	#roll_jump_bit,obj_status(a0)
	if has_sound
	move.w	#sound_lock_on,d0
	jsr	(PlaySoundEffect).l
	endif

; Hides the press from what runs later in this tick, such as the shield moves of Sonic 3.
TakePress:
	andi.b	#$FF-buttons,(pad_pressed).w
	if has_raw_pad
	andi.b	#$FF-buttons,(raw_pad_pressed).w
	endif
	rts

; Ends the chase if its time is up, or its target is gone or has become dangerous.
CheckChase:
	move.w	(chased).w,d0
	beq.s	.done
	movea.w	d0,a1
	bsr.w	IsTarget
	beq.s	.gone
	if avoids_harm
	bsr.w	IsGuarded
	bne.s	.recoil
	bsr.w	IsHarmAhead
	bne.s	.recoil
	endif
	tst.w	(ticks_left).w
	beq.s	.end
	rts
	if avoids_harm
.recoil:
	neg.w	obj_x_vel(a0)		; or his speed would carry him into the harm
	asr.w	obj_x_vel(a0)
	neg.w	obj_y_vel(a0)
	asr.w	obj_y_vel(a0)
	bra.s	.end
	endif
.gone:
	if avoids_harm
	move.b	obj_collision(a1),d0
	bsr.w	IsHarmful
	bne.s	.recoil
	endif
	if bounce
	tst.b	(was_close).w
	beq.s	.end
	clr.w	obj_x_vel(a0)
	move.w	#-bounce*256,obj_y_vel(a0)
	if has_jump_flag
	clr.b	obj_jumping(a0)		; or letting go of the button would cut the bounce short
	endif
	endif
.end:
	clr.w	(chased).w
.done:
	rts

; Out: d5 = the slot of a target that is in front and in range, or 0.
FindTarget:
	moveq	#0,d5
	move.l	#range*range,d6		; the square of the distance to beat
	move.w	#object_count-1,d7
	lea	(objects).w,a1
.try:
	bsr.w	IsTarget
	beq.s	.next
	bsr.w	WayToTarget
	btst	#facing_left_bit,obj_status(a0)
	beq.s	.ahead
	neg.w	d1
.ahead:
	cmpi.w	#-behind_pixels,d1
	ble.s	.next
	bsr.w	SquareOfWay
	cmp.l	d6,d0
	bhs.s	.next
	if avoids_harm
	movea.l	d0,a3
	bsr.w	IsGuarded
	bne.s	.next
	move.l	a3,d0
	endif
	move.w	a1,d5
	move.l	d0,d6
	if target=target_first
	rts
	endif
.next:
	lea	object_size(a1),a1
	dbf	d7,.try
	rts

; In: a1 = a slot. Out: Z is clear if it holds a target. Changes d0.
IsTarget:
	bsr.w	TargetKind
	if bosses
	tst.w	d0
	else
	btst	#0,d0			; 1 is an ordinary target and 2 a boss
	endif
	rts

	if avoids_harm
; Out: Z is clear if the player is about to fly into harm, such as a shot. Changes d0-d4 and a2.
IsHarmAhead:
	move.w	obj_x_vel(a0),d1
	asr.w	#7,d1			; the pixels of two ticks
	add.w	obj_x(a0),d1
	move.w	obj_y_vel(a0),d2
	asr.w	#7,d2
	add.w	obj_y(a0),d2
	moveq	#touch_pixels,d3
	bra.s	IsHarmNear

; In: a1 = a target. Out: Z is clear if it or anything near it does harm, as do an Orbinaut's
; spiked balls and a Caterkiller's body. Changes d0-d4 and a2.
IsGuarded:
	move.w	obj_x(a1),d1
	move.w	obj_y(a1),d2
	moveq	#guard_pixels,d3

; In: d1, d2 = the centre of a square, and d3 = half its side.
IsHarmNear:
	sub.w	d3,d1
	sub.w	d3,d2
	add.w	d3,d3
	move.w	#object_count-1,d4
	lea	(objects).w,a2
.try:
	move.b	obj_collision(a2),d0
	bpl.s	.next			; most slots end here
	bsr.s	IsHarmful
	beq.s	.next
	move.w	obj_x(a2),d0
	sub.w	d1,d0
	cmp.w	d3,d0
	bhi.s	.next
	move.w	obj_y(a2),d0
	sub.w	d2,d0
	cmp.w	d3,d0
	bhi.s	.next
	moveq	#1,d0
	rts
.next:
	lea	object_size(a2),a2
	dbf	d4,.try
	moveq	#0,d0
	rts

; In: d0 = a collision type. Out: Z is clear if it can hurt a player who is rolled up.
IsHarmful:
	cmpi.b	#collision_spiked,d0	; Yadrin's back
	beq.s	.yes
	cmpi.b	#collision_spiked-1,d0	; a Caterkiller's body
	beq.s	.yes
	andi.b	#$C0,d0
	cmpi.b	#$80,d0			; $80-$BF hurt from every side
	beq.s	.yes
	moveq	#0,d0
	rts
.yes:
	moveq	#1,d0
	rts
	endif

; Out: d1, d2 = the way from the player to the object in a1, in whole pixels.
WayToTarget:
	move.w	obj_x(a1),d1
	sub.w	obj_x(a0),d1
	move.w	obj_y(a1),d2
	sub.w	obj_y(a0),d2
	rts

; Out: d0 = d1 * d1 + d2 * d2. Changes d3.
SquareOfWay:
	move.w	d1,d0
	muls.w	d0,d0
	move.w	d2,d3
	muls.w	d3,d3
	add.l	d3,d0
	rts

; Steers after the game's air control, so that the pad cannot bend the path.
Chase:
	move.w	(chased).w,d0
	beq.s	.done
	movea.w	d0,a1
	subq.w	#1,(ticks_left).w
	bsr.w	WayToTarget
	if bounce
	bsr.w	SquareOfWay
	cmpi.l	#reach_pixels*reach_pixels,d0
	scs	(was_close).w
	endif
	bsr.w	Steer
.done:
	rts

	if dash
AirDash:
	st	(has_dashed).w
	move.w	#dash*256,obj_x_vel(a0)
	clr.w	obj_y_vel(a0)
	btst	#facing_left_bit,obj_status(a0)
	beq.w	Launch
	neg.w	obj_x_vel(a0)
	bra.w	Launch
	endif

; Only the game knows its enemies, so TargetKind comes from its profile.
	include	"profile/targets.asm"

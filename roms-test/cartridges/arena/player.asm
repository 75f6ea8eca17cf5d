; The player. All speeds are 8.8 pixels per tick, and a0 is the player throughout.

TOP_SPEED		equ	$600
ACCELERATION		equ	$00C		; and friction
BRAKING			equ	$080
AIR_ACCELERATION	equ	$018
JUMP_SPEED		equ	$680
SHORT_JUMP_SPEED	equ	$400
BOUNCE_SPEED		equ	$500
SPRING_SPEED		equ	$880
KNOCKBACK_X		equ	$180
KNOCKBACK_Y		equ	$400
DYING_LEAP		equ	$600

FULL_HEALTH		equ	3
SAFE_TICKS		equ	120		; after a hit
DYING_TICKS		equ	80
PIT_DEPTH		equ	MAP_ROWS*16+12
POINTS_PER_ENEMY	equ	100

JUMP_BUTTONS		equ	(1<<BUTTON_A)+(1<<BUTTON_B)+(1<<BUTTON_C)
SIDEWAYS		equ	(1<<BUTTON_LEFT)+(1<<BUTTON_RIGHT)

UpdatePlayer:
	lea	(Player).w,a0
	cmpi.b	#ANIMATION_DYING,OBJECT_ANIMATION(a0)
	beq.w	PlayerDying
	tst.w	OBJECT_TIMER(a0)
	beq.s	.vulnerable
	subq.w	#1,OBJECT_TIMER(a0)
.vulnerable:
	bsr.s	MovePlayer
	bsr.w	TouchObjects
	cmpi.w	#PIT_DEPTH,OBJECT_Y(a0)
	ble.s	.inLevel
	bsr.w	KillPlayer
.inLevel:
	bra.w	AnimatePlayer

MovePlayer:
	btst	#STATUS_AIRBORNE,OBJECT_STATUS(a0)
	beq.s	PlayerOnGround
	cmpi.b	#ANIMATION_HURT,OBJECT_ANIMATION(a0)
	beq.s	PlayerKnockedBack
	btst	#STATUS_ROLLED,OBJECT_STATUS(a0)
	bne.s	PlayerRolledInAir
	bsr.w	AirControl
PlayerKnockedBack:
	bsr.w	LevelBoundary
	bra.w	Fly

; Homing attacks hook this, between the air control and the boundary check.
PlayerRolledInAir:
	bsr.w	LimitJumpHeight
	bsr.w	AirControl
	bsr.w	LevelBoundary
	bra.w	Fly

PlayerOnGround:
	moveq	#JUMP_BUTTONS,d0
	and.b	(PadPressed).w,d0
	bne.s	Jump
	bsr.s	GroundMovement
	move.w	OBJECT_GROUND_SPEED(a0),OBJECT_X_VEL(a0)
	bsr.w	LevelBoundary
	bsr.w	MoveObject
	move.w	OBJECT_X_VEL(a0),OBJECT_GROUND_SPEED(a0)
	btst	#TOUCHES_GROUND,d0
	bne.s	.done
	bset	#STATUS_AIRBORNE,OBJECT_STATUS(a0)
.done:
	rts

Jump:
	move.w	#-JUMP_SPEED,OBJECT_Y_VEL(a0)
	ori.b	#(1<<STATUS_AIRBORNE)+(1<<STATUS_ROLLED)+(1<<STATUS_JUMPING),OBJECT_STATUS(a0)
	move.b	#ANIMATION_BALL,OBJECT_ANIMATION(a0)
	moveq	#SOUND_JUMP,d0
	bsr.w	PlaySound
	bra.s	PlayerKnockedBack		; a first move, which nothing steers

; Updates the ground speed. Mods can hook GroundControl to change d4-d6.
GroundMovement:
	move.w	#TOP_SPEED,d6
	move.w	#ACCELERATION,d5
	move.w	#BRAKING,d4
GroundControl:
	move.w	OBJECT_GROUND_SPEED(a0),d1
	move.w	d1,d2
	bsr.s	HeldDirection
	beq.s	.friction
	muls.w	d0,d1				; the speed in the held direction
	bpl.s	.accelerate
	add.w	d4,d1
	bra.s	.store
.accelerate:
	add.w	d5,d1
	cmp.w	d6,d1
	ble.s	.store
	move.w	d6,d1
	bra.s	.store
.friction:
	moveq	#1,d0
	tst.w	d2
	bpl.s	.slow
	moveq	#-1,d0
	neg.w	d1
.slow:
	sub.w	d5,d1
	bcc.s	.store
	moveq	#0,d1
.store:
	muls.w	d0,d1
	move.w	d1,OBJECT_GROUND_SPEED(a0)
	rts

; Turns the player to the held direction.
; Out:	d0.w = -1 for left, 1 for right, else 0 with Z set
HeldDirection:
	moveq	#SIDEWAYS,d0
	and.b	(PadHeld).w,d0
	cmpi.b	#1<<BUTTON_LEFT,d0
	beq.s	.left
	cmpi.b	#1<<BUTTON_RIGHT,d0
	beq.s	.right
	moveq	#0,d0
	rts
.left:
	bset	#STATUS_FACES_LEFT,OBJECT_STATUS(a0)
	moveq	#-1,d0
	rts
.right:
	bclr	#STATUS_FACES_LEFT,OBJECT_STATUS(a0)
	moveq	#1,d0
	rts

LimitJumpHeight:
	btst	#STATUS_JUMPING,OBJECT_STATUS(a0)
	beq.s	.done
	moveq	#JUMP_BUTTONS,d0
	and.b	(PadHeld).w,d0
	bne.s	.done
	cmpi.w	#-SHORT_JUMP_SPEED,OBJECT_Y_VEL(a0)
	bge.s	.done
	move.w	#-SHORT_JUMP_SPEED,OBJECT_Y_VEL(a0)
.done:
	rts

; Steering speeds the player up to the top speed, and never slows a faster one.
AirControl:
	bsr.s	HeldDirection
	beq.s	.done
	move.w	OBJECT_X_VEL(a0),d1
	muls.w	d0,d1
	cmpi.w	#TOP_SPEED-AIR_ACCELERATION,d1
	bgt.s	.done
	muls.w	#AIR_ACCELERATION,d0
	add.w	d0,OBJECT_X_VEL(a0)
.done:
	rts

; Stops the player at either end of the level.
LevelBoundary:
	move.w	OBJECT_X_VEL(a0),d1
	ext.l	d1
	asl.l	#8,d1
	add.l	OBJECT_X(a0),d1
	swap	d1
	moveq	#8,d0
	cmp.w	d0,d1
	blt.s	.stop
	move.w	#LEVEL_WIDTH-8,d0
	cmp.w	d0,d1
	ble.s	.done
.stop:
	move.w	d0,OBJECT_X(a0)
	clr.w	OBJECT_X+2(a0)
	clr.w	OBJECT_X_VEL(a0)
.done:
	rts

; Moves the airborne player, who then lands or gains downward speed.
Fly:
	bsr.w	FallObject
	btst	#TOUCHES_GROUND,d0
	bne.s	Land
	rts

Land:
	andi.b	#1<<STATUS_FACES_LEFT,OBJECT_STATUS(a0)
	move.b	#ANIMATION_RUN,OBJECT_ANIMATION(a0)
	move.w	OBJECT_X_VEL(a0),OBJECT_GROUND_SPEED(a0)
	rts

; Reacts to the first object whose box overlaps the player's.
TouchObjects:
	lea	(Objects).w,a1
	moveq	#OBJECT_SLOTS-1,d7
.object:
	move.b	OBJECT_COLLISION(a1),d2
	beq.s	.next
	move.w	OBJECT_X(a0),d0
	sub.w	OBJECT_X(a1),d0
	move.b	OBJECT_HALF_WIDTH(a0),d1
	add.b	OBJECT_HALF_WIDTH(a1),d1
	bsr.s	.compareDistance
	bhs.s	.next
	move.w	OBJECT_Y(a0),d0
	sub.w	OBJECT_Y(a1),d0
	move.b	OBJECT_HALF_HEIGHT(a0),d1
	add.b	OBJECT_HALF_HEIGHT(a1),d1
	bsr.s	.compareDistance
	blo.s	.touching
.next:
	lea	OBJECT_BYTES(a1),a1
	dbf	d7,.object
	rts

.compareDistance:
	ext.w	d1
	tst.w	d0
	bpl.s	.compare
	neg.w	d0
.compare:
	cmp.w	d1,d0
	rts

.touching:
	cmpi.b	#COLLISION_SPRING,d2
	beq.s	TouchSpring
	cmpi.b	#COLLISION_HARMFUL,d2
	beq.s	HurtPlayer
	cmpi.b	#COLLISION_ENEMY,d2
	bne.w	TouchActObject

TouchEnemy:
	cmpi.b	#ANIMATION_BALL,OBJECT_ANIMATION(a0)
	bne.s	HurtPlayer

DefeatEnemy:
	addi.l	#POINTS_PER_ENEMY,(Score).w
	move.w	#-BOUNCE_SPEED,OBJECT_Y_VEL(a0)
	asr.w	OBJECT_X_VEL(a0)
	asr.w	OBJECT_X_VEL(a0)
	bclr	#STATUS_JUMPING,OBJECT_STATUS(a0)
	exg	a0,a1
	moveq	#ID_PUFF,d0
	bsr.w	BecomeKind
	exg	a0,a1
	moveq	#SOUND_POP,d0
	bra.w	PlaySound

TouchSpring:
	move.w	#-SPRING_SPEED,OBJECT_Y_VEL(a0)
	bset	#STATUS_AIRBORNE,OBJECT_STATUS(a0)
	bclr	#STATUS_JUMPING,OBJECT_STATUS(a0)
	move.b	#ANIMATION_SPRUNG,OBJECT_ANIMATION(a0)
	move.w	#SPRING_TICKS,OBJECT_TIMER(a1)
	moveq	#SOUND_SPRING,d0
	bra.w	PlaySound

; Knocks the player away from the object at a1.
HurtPlayer:
	tst.w	OBJECT_TIMER(a0)
	bne.s	.done
	subq.w	#1,(Health).w
	beq.s	KillPlayer
	move.w	#SAFE_TICKS,OBJECT_TIMER(a0)
	move.b	#ANIMATION_HURT,OBJECT_ANIMATION(a0)
	andi.b	#1<<STATUS_FACES_LEFT,OBJECT_STATUS(a0)
	bset	#STATUS_AIRBORNE,OBJECT_STATUS(a0)
	move.w	#-KNOCKBACK_Y,OBJECT_Y_VEL(a0)
	move.w	#KNOCKBACK_X,OBJECT_X_VEL(a0)
	move.w	OBJECT_X(a0),d0
	cmp.w	OBJECT_X(a1),d0
	bge.s	.away
	neg.w	OBJECT_X_VEL(a0)
.away:
	moveq	#SOUND_HURT,d0
	bra.w	PlaySound
.done:
	rts

KillPlayer:
	clr.w	(Health).w
	move.b	#ANIMATION_DYING,OBJECT_ANIMATION(a0)
	move.w	#DYING_TICKS,OBJECT_TIMER(a0)
	clr.w	OBJECT_X_VEL(a0)
	move.w	#-DYING_LEAP,OBJECT_Y_VEL(a0)
	moveq	#SOUND_HURT,d0
	bra.w	PlaySound

; A leap, and a fall through everything. Then the level starts over.
PlayerDying:
	subq.w	#1,OBJECT_TIMER(a0)
	beq.w	StartLevel
	move.w	OBJECT_Y_VEL(a0),d0
	ext.l	d0
	asl.l	#8,d0
	add.l	d0,OBJECT_Y(a0)
	addi.w	#GRAVITY,OBJECT_Y_VEL(a0)
	move.w	#FLIP_Y+ART_ARMADILLO_HURT,OBJECT_ART(a0)
	rts

AnimatePlayer:
	move.b	OBJECT_ANIMATION(a0),d1
	move.w	#ART_ARMADILLO_HURT,d0
	cmpi.b	#ANIMATION_HURT,d1
	bhs.s	.show
	move.w	#ART_ARMADILLO_RUN,d0
	cmpi.b	#ANIMATION_SPRUNG,d1
	beq.s	.blink
	cmpi.b	#ANIMATION_BALL,d1
	beq.s	.ball
	move.w	#ART_ARMADILLO,d0
	move.w	OBJECT_X_VEL(a0),d1
	beq.s	.blink
	bpl.s	.run
	neg.w	d1
.run:
	addi.w	#$100,d1			; even a slow walk moves the legs
	add.w	d1,OBJECT_STRIDE(a0)
	move.w	OBJECT_STRIDE(a0),d1
	rol.w	#4,d1
	move.w	#ART_ARMADILLO_RUN,d0
	bra.s	.cycle
.ball:
	move.w	(Tick).w,d1
	lsr.w	#1,d1
	move.w	#ART_BALL,d0
.cycle:
	andi.w	#3,d1
	mulu.w	#FRAME_PATTERNS,d1
	add.w	d1,d0
.blink:
	btst	#2,OBJECT_TIMER+1(a0)		; while safe after a hit
	beq.s	.show
	moveq	#0,d0
.show:
	move.w	d0,OBJECT_ART(a0)
	rts

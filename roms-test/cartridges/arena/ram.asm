; Objects and variables. Objects are laid out as in Sonic the Hedgehog, so that
; the same mod sources fit both games.

OBJECT_ID		equ	$00		; an ID_; 0 is an empty slot
OBJECT_ART		equ	$02		; the ART_ word of the frame to draw; 0 draws none
OBJECT_X		equ	$08		; the centre, 16.16 pixels
OBJECT_Y		equ	$0C
OBJECT_X_VEL		equ	$10		; 8.8 pixels per tick
OBJECT_Y_VEL		equ	$12
OBJECT_GROUND_SPEED	equ	$14		; the player's x velocity while on the ground
OBJECT_HALF_HEIGHT	equ	$16
OBJECT_HALF_WIDTH	equ	$17
OBJECT_ANIMATION	equ	$1C		; an ANIMATION_
OBJECT_COLLISION	equ	$20		; a COLLISION_
OBJECT_STATUS		equ	$22		; STATUS_ bits
OBJECT_ANGLE		equ	$26		; of the ground: always 0
OBJECT_FOR_MODS		equ	$28		; eight bytes, cleared when the player respawns
OBJECT_TIMER		equ	$30
OBJECT_STRIDE		equ	$32		; the distance run, which turns the legs
OBJECT_BYTES		equ	$40

ID_PLAYER		equ	1
ID_WASP			equ	2
ID_BEETLE		equ	3
ID_CACTUS		equ	4
ID_SPRING		equ	5
ID_PUFF			equ	6
ID_URCHIN		equ	7
ID_PLATFORM		equ	8
ID_SWITCH		equ	9
ID_GATE			equ	10
ID_CHECKPOINT		equ	11
ID_GOAL			equ	12

ANIMATION_RUN		equ	0
ANIMATION_BALL		equ	2
ANIMATION_SPRUNG	equ	3
ANIMATION_HURT		equ	4
ANIMATION_DYING		equ	5

COLLISION_NONE		equ	$00
COLLISION_ENEMY		equ	$06		; the ball defeats it, and homing attacks aim at it
COLLISION_SPRING	equ	$41
COLLISION_PLATFORM	equ	$42
COLLISION_SWITCH	equ	$43
COLLISION_CHECKPOINT	equ	$44
COLLISION_GOAL		equ	$45
COLLISION_HARMFUL	equ	$86
COLLISION_SPIKED	equ	$CC		; an enemy from the side, and harmful from above

STATUS_FACES_LEFT	equ	0
STATUS_AIRBORNE		equ	1
STATUS_ROLLED		equ	2
STATUS_JUMPING		equ	5		; letting go of the button cuts the jump short

LEVEL_YARD		equ	0
LEVEL_ACT		equ	1

OBJECT_SLOTS		equ	32
MAP_COLUMNS		equ	64
MAP_ROWS		equ	14
LEVEL_WIDTH		equ	MAP_COLUMNS*16

			rsset	$FFFF8000
Player			rs.b	OBJECT_BYTES
Objects			rs.b	OBJECT_BYTES*OBJECT_SLOTS
Score			rs.l	1
Health			rs.w	1
Tiles			rs.b	MAP_COLUMNS*MAP_ROWS
FreshObjects		rs.b	OBJECT_BYTES*(1+OBJECT_SLOTS)	; the player and the rest, at the start
Level			rs.w	1		; a LEVEL_
CheckpointX		rs.w	1		; where the player starts; 0 for where the map has him
CheckpointY		rs.w	1
SwitchIsOn		rs.b	1
IsFinished		rs.b	1

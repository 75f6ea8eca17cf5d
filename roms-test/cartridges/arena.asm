; Arena: a small side-view game in which to try mods without a commercial ROM.
; Left and Right run; A, B or C jumps. A jump curls the armadillo into a ball,
; and the ball defeats wasps and beetles. The game starts in the yard, or in the
; act if Start is held at power-on.
;
;	mdspiral asm arena.asm -o arena.bin

PLANE_COLUMNS		equ	128
PLANE_ROWS		equ	32
HUD_ROWS		equ	2
HUD_IS_OPAQUE		equ	0

	include	"common/hardware.asm"
	include	"common/ram.asm"
	include	"common/header.asm"
	include	"arena/ram.asm"

	header	"MDSPIRAL ARENA","GM MDSP-001-00","J",$AFDF

	include	"common/boot.asm"
	include	"common/frame.asm"
	include	"common/pad.asm"
	include	"common/sound.asm"
	include	"common/art.asm"
	include	"common/video.asm"
	include	"movement/tile_collision.asm"

	include	"arena/main.asm"
	include	"arena/level.asm"
	include	"arena/player.asm"
	include	"arena/objects.asm"
	include	"arena/act.asm"
	include	"arena/angles.asm"
	include	"arena/map.asm"

	include	"common/font.asm"
	include	"arena/art_creatures.asm"
	include	"arena/art_blocks.asm"
	include	"arena/art_backdrop.asm"
	include	"arena/art_act.asm"

	dcb.b	$20000-*,$FF			; a whole ROM chip of 128 KiB
RomEnd:

from sympy import *
t,z=symbols('t z',real=True); rho,w,mu,T=symbols('rho w mu T',positive=True)
x=Matrix([rho*cos(w*t),rho*sin(w*t),z]); r=sqrt(rho**2+z**2)
e=x.diff(t,2)+mu*x/r**3
for b in ([cos(w*t),sin(w*t),0],[-sin(w*t),cos(w*t),0],[0,0,1]): print(simplify(e.dot(Matrix(b))))
r0=(mu/w**2)**Rational(1,3)
print(simplify(e.subs(z,0).subs(rho,r0)),simplify(r0.subs(w,2*pi/T)-(mu*T**2/4/pi**2)**Rational(1,3)))
import numpy as np
from scipy.optimize import brentq
mu=3.986004418e14;w=7.292115e-5;R=6378137.;r=(mu/w**2)**(1/3);T=2*np.pi/w;g=mu/r**2
print(T,w*w,mu/w**2,r,r-R,g,w*w*r)
m=r*(27.32*86400/T)**(2/3);print(m,m/3.844e8-1)
J=1.08e-3;print(1.5*J*(R/r)**2,brentq(lambda s:w*w*s-mu/s**2*(1+1.5*J*(R/s)**2),4e7,5e7)-r)
th=np.linspace(0,np.pi,10001)
for b,d in((4.9e12,3.56e8),(1.33e20,1.47e11)):
    X=d-r*np.cos(th);Y=-r*np.sin(th);D=np.hypot(X,Y);a=b*np.hypot(X/D**3-1/d**2,Y/D**3)
    print(a.max()/g,th[a.argmax()],b*((d-r)**-2-d**-2)/g)
print(mu/r/299792458**2)
